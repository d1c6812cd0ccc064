import pickle
import subprocess
import sys
from copy import deepcopy
from decimal import Decimal
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from support import RandomModel, answer

import probtui
from probtui import Network, ProbError

POSTERIOR = {"none": Fraction(98, 213), "light": Fraction(64, 213), "heavy": Fraction(17, 71)}


@pytest.fixture
def train():
    return probtui.load("train")


def test_an_answer_is_a_mapping_with_its_working(train):
    found = train.query("rain", given={"Train": "Delayed"}, using="variable elimination")
    assert dict(found) == POSTERIOR == found == found["Rain"]
    assert found.query == "P(Rain | Train=delayed)"
    assert "Eliminate Maintenance" in [step.rule for step in found.steps]
    assert "1000/213" in repr(found.steps)
    assert "$" in found._repr_markdown_() and "$" in found.steps._repr_markdown_()


def test_a_line_gives_the_same_mapping():
    assert dict(answer("load train", "P(Rain | delayed)")) == POSTERIOR
    every = answer("load train", "posterior | delayed")
    assert every["Rain"] == POSTERIOR
    assert every["Rain", "none"] == POSTERIOR["none"]


def test_a_wrong_key_says_what_there_is(train):
    with pytest.raises(KeyError, match="'none', 'light' and 'heavy'"):
        train.query("Rain")["storm"]
    with pytest.raises(KeyError, match="single number"):
        train.query({"Rain": "none"})["none"]
    with pytest.raises(ProbError, match="no command"):
        dict(probtui.Session().run("nonsense"))


@pytest.mark.parametrize(
    "rows",
    [
        [[0.95, 0.05], [0.94, 0.06], [0.29, 0.71], [0.001, 1 - 0.001]],
        [0.95, 0.94, 0.29, 0.001],
        ["95%", "47/50", Decimal("0.29"), Fraction(1, 1000)],
        np.array([[[0.95, 0.05], [0.94, 0.06]], [[0.29, 0.71], [0.001, 0.999]]], dtype=np.float32),
        {
            (True, True): 0.95,
            (False, False): 0.001,
            ("true", "false"): [0.94, 0.06],
            (False, True): {False: 0.71, True: 0.29},
        },
    ],
)
def test_every_way_to_give_rows_builds_the_books_network(rows):
    network = Network().add("B", rows=0.001).add("E", rows=[0.002, 0.998]).add("A", parents=["B", "E"], rows=rows)
    network.add("J", parents="A", rows=[0.9, 0.05])
    network.add("M", ["true", "false"], ["A"], [[0.7, 0.3], [0.01, 0.99]])
    assert network.query("B", {"J": True, "M": True})[True] == Fraction(592242590, 2084100239)


def test_pandas_objects_are_read_by_their_labels(train):
    shares = pd.Series([False, False, True]).value_counts(normalize=True)
    network = Network().add("A", rows=shares).add("B", parents=["A"], rows=pd.DataFrame([[0.1, 0.9], [0.4, 0.6]]))
    network.add("C", ["x", "y"], ["A"], pd.DataFrame({"y": [0.6, 0.9], "x": [0.4, 0.1]}, index=[False, True]))
    assert network.query("B")[True] == network.query("C")["x"] == Fraction(3, 10)
    assert train.query("Rain", pd.Series({"Train": "delayed"})) == POSTERIOR
    assert train.query("Rain", likelihood={"Train": pd.Series({"delayed": 1, "on time": 0})}) == POSTERIOR
    found = Network().add("X", [0, 1], rows=[0.5, 0.5]).batch(pd.DataFrame({"X": [1, 0]}).to_dict())
    assert found["X"].tolist() == [[0, 1], [1, 0]]


def test_a_result_is_copied_pickled_and_compared(train):
    found = train.query("Rain", {"Train": "delayed"})
    assert found.steps
    assert pickle.loads(pickle.dumps(found)) == deepcopy(found) == POSTERIOR
    assert train.ask("Rain ⊥ Train") != train.ask("Rain ⊥ Appointment | Train")
    assert train.query("Maintenance")[True] == Fraction(33, 100)


def test_floats_are_read_as_they_were_meant():
    network = Network().add("X", range(3), rows=[1 / 3, 1 - 0.9, 17 / 30]).add("Y", rows=1e-20)
    assert list(network.query("X").values()) == [Fraction(1, 3), Fraction(1, 10), Fraction(17, 30)]
    assert network.query("Y")["true"] == Fraction(1, 10**20)
    with pytest.warns(UserWarning, match="rescaled"):
        network.add("Z", ["a", "b", "c"], rows=[0.3333] * 3)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("Rain",), "already"),
        (("X", "ab"), "must be a list"),
        (("X", ["a", "b"], {"Rain", "Train"}), "must be a list"),
        (("X", ["a", "b"], [0.3, 0.7]), "rows="),
        (("X", ["a", "a"]), "twice"),
        (("X", ["a", "b"], ["Snow"]), "no variable is called Snow"),
        (("X", ["yes", "no"], ["Train"], [[0.5, 0.5]]), "needs 2 rows"),
        (("X", ["a", "b"], ["Train"], [[0.5, 0.5], [0.5, 0.4]]), r"P\(X \| Train=delayed\) sums to 0.9"),
        (("X", ["a", "b"], [], [1.5, -0.5]), "not a probability"),
        (("X", ["a", "b"], [], [float("nan"), 1]), "expected a number"),
        (("X", ["a", "b"], [], {"a": 1}), "one number for each"),
    ],
)
def test_a_bad_variable_is_refused_and_changes_nothing(train, arguments, cause):
    with pytest.raises(ProbError, match=cause):
        train.add(*arguments)
    assert len(train) == 4


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"given": {"Train": "late"}}, "no state of Train"),
        ({"given": "delayed"}, "maps names to states"),
        ({"Train": "delayed"}, "no option"),
        ({"using": "elimination", "n": 5}, "no option"),
        ({"using": "gibbs", "n": 0}, "at least 1"),
        ({"using": "magic"}, "no method"),
        ({"do": {"Train": "delayed"}, "given": {"Train": "on time"}}, "impossible"),
    ],
)
def test_a_bad_query_is_refused(train, keywords, cause):
    with pytest.raises(ProbError, match=cause):
        train.query("Rain", **keywords)


def test_it_answers_as_a_typed_line_does(train):
    keywords = {"likelihood": {"Train": [1, 4]}, "jeffrey": {"Appointment": [0.5, 0.5]}, "do": {"Maintenance": True}}
    line = "P(Rain | Train likelihood <1, 4>, P(Appointment) = <0.5, 0.5>, do(Maintenance=yes))"
    assert train.query("Rain", **keywords) == train.ask(line)
    assert train.query("Rain", using="prior", n=50, seed=3) == train.ask("P(Rain) using prior n=50 seed=3")
    with pytest.raises(ProbError, match="no question"):
        train.ask("observe delayed")


@pytest.mark.parametrize("seed", range(4))
def test_a_batch_agrees_with_the_joint_distribution(seed):
    model = RandomModel(seed)
    cases = [model.evidence(count) for count in (0, 1, 2, 3, 2)]
    columns = {name: [f"s{case[name]}" if name in case else None for case in cases] for name in model.names[1:]}
    expected = np.array([model.posterior("V0", case) for case in cases], dtype=float)
    network = model.session().network
    for table in (columns, pd.DataFrame(columns), pd.DataFrame(columns, dtype="string")):
        assert network.batch(table)["V0"] == pytest.approx(expected)


def test_a_batch_names_an_impossible_case():
    dice = probtui.load("dice")
    frame = pd.DataFrame({"Red": [1, None, 6], "Sum": [2, 12, 3]}, index=["a", "b", "c"])
    assert dice.batch(frame[:2])["Blue"].tolist() == [[1, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 1]]
    with pytest.raises(ProbError, match=r"case 2 .*'c'.*impossible"):
        dice.batch(frame)
    with pytest.raises(ProbError, match="differ in length"):
        dice.batch({"Red": [1, 2], "Blue": [1]})


def test_a_frame_has_a_row_for_each_of_the_answers(train):
    frame = train.query(["Rain", "Train"]).to_pandas()
    assert list(frame.columns) == ["Rain", "Train", "value", "exact"]
    assert frame.iloc[-1].tolist() == ["heavy", "delayed", 0.051, Fraction(51, 1000)]


def test_a_network_is_written_and_read_back(train, tmp_path):
    train.write(tmp_path / "my train.bif")
    assert probtui.load(tmp_path / "my train.bif").query("Rain", {"Train": "delayed"}) == POSTERIOR
    with pytest.raises(ProbError, match="overwrite"):
        train.write(tmp_path / "my train.bif")


def test_saved_evidence_is_offered_but_not_applied(tmp_path):
    (tmp_path / "late.prob").write_text("load train\nobserve delayed, Rain != light\n")
    with pytest.warns(UserWarning, match="Train=delayed"):
        network = probtui.load(tmp_path / "late.prob")
    assert network.query("Rain")["none"] == Fraction(7, 10)
    assert network.query("Rain", network.findings)["none"] == Fraction(98, 98 + 51)


def test_a_network_draws_its_names_as_text():
    picture = ElementTree.fromstring(Network().add("<b>&").add("Child", parents=["<b>&"])._repr_svg_())
    assert {"<b>&", "Child"} <= set(picture.itertext())


def test_a_notebook_cell_runs_lines_in_one_session(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    shell = InteractiveShell.instance()
    shell.run_line_magic("load_ext", "probtui")
    with capture_output() as shown:
        shell.run_cell_magic("prob", "", "load train\n\n# the question\nP(Rain | delayed)")
    assert [r"\frac{98}{213}" in output.data["text/markdown"] for output in shown.outputs] == [False, True]
    shell.user_ns["light"] = "none"
    assert shell.run_line_magic("prob", "P(Rain in {light})").value == Fraction(1, 5)
    with pytest.raises(UsageError, match="line 3: no command"):
        shell.run_cell_magic("prob", "", "P(Rain)\nnonsense")
    InteractiveShell.clear_instance()


def test_pandas_and_ipython_are_not_needed():
    program = """
import sys
sys.modules["pandas"] = sys.modules["IPython"] = None
import probtui
network = probtui.load("train")
print(network.query("Rain")["none"], network.batch({"Train": [None]})["Rain"].shape)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "7/10 (1, 3)\n"
