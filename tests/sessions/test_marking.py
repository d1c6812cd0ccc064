"""`check` on every kind of answer, and `probtui mark`."""

import csv
import json

import pytest
from click.testing import CliRunner
from support import answer, refusal, started

from probtui.tui.cli.main import main

LOSSES = ("load train", "loss walk | Rain = <0, 2, 10>", "loss taxi = 3")
COINS = ("var A, B", "P(a) = 1/2", "P(b) = 1/2")
FAIR_CHAIN = ("var W[t] in {sun, rain}", "var U[t] in {yes, no}", "P(W[0]) = <1/2, 1/2>")
FAIR_CHAIN += ("P(W[t] | W[t-1]) = <1/2, 1/2, 1/2, 1/2>", "P(U[t] | W[t]) = <1/2, 1/2, 1/2, 1/2>")
FAIR_CHAIN += ("observe U[0..] = [yes, no]",)
FACTS = ("given P(a) = 0.6", "given P(b) = 0.7")
KEY = "load train\nP(heavy | delayed)\ncheck P(Rain, Maintenance) = ?\n"
FIRST = "check P(heavy | delayed) = 17/71\n"
SECOND = "check P(Rain, Maintenance) = <0.28, 0.42, 0.04, 0.16, 0.01, 0.09>\n"


@pytest.mark.parametrize(
    ("model", "question", "right", "wrong"),
    [
        (LOSSES, "decide | delayed", "walk", "taxi"),  # 638/213 against 3
        (LOSSES, "decide | Train = delayed", "taxi=3, walk=638/213", "taxi=638/213, walk=3"),
        (("load train", "loss walk = 3", "loss taxi = 3", "loss bus = 4"), "decide", "taxi", "bus"),
        (LOSSES, "mpe | Train=delayed", "attend, Maintenance=yes, Rain=none", "none, no, attend"),
        (LOSSES, "map Rain", "none", "light"),
        (LOSSES, "Rain ⊥ Appointment | Train", "yes", "no"),
        (LOSSES, "blanket Rain", "{train, Maintenance}", "{Train}"),
        (COINS, "blanket A", "{}", "B"),
        (LOSSES, "parameters", "13", "23"),
        (LOSSES, "P(yes | Rain)", "<0.4, 0.2, 0.1>", "<0.1, 0.2, 0.4>"),
        (LOSSES, "P(heavy | delayed)", "17/71 ≈ 0.24", "17/71 ≈ 0.25"),
        (LOSSES, "sample draws=[0.75, 0.1, 0.5, 0.95]", "[[light, yes, on time, miss]]", "none, yes, on time, miss"),
        (("load weather",), "stationary Weather", "<3/5, 2/5>", "<1/2, 1/2>"),
        (("load weather",), "filter Weather[0]", "<2/11, 9/11>", "<9/11, 2/11>"),
        (("param p", "var A", "P(a) = p"), "solve 3 * P(a) = 1 for p", "1/3", "1/2"),
        (FACTS, "P(a, b)", "0.3..0.6", "0.3..0.7"),
    ],
)
def test_every_kind_of_answer_is_checked(model, question, right, wrong):
    session = started(*model)
    verdicts = [session.run(f"check {question} = {typed}") for typed in (right, wrong, "?")]
    assert [(verdict.error, verdict.holds) for verdict in verdicts] == [(None, True), (None, False), (None, None)]
    assert not verdicts[2].rows and "Unanswered" in verdicts[2].notes[0]


@pytest.mark.parametrize("path", ["[sun, rain]", "rain -> rain", "rain, sun"])
def test_a_tie_that_is_not_listed_is_right(path):
    assert answer(*FAIR_CHAIN, f"check viterbi W = {path}").holds


def test_the_likeliest_states_one_by_one_are_named():
    result = answer("load train", "check mpe | delayed = none, no, attend")
    assert result.to_json()["mistake"] == "likeliest-one-by-one"


@pytest.mark.parametrize("line", ["save {}", "sample n=1 seed=1 to {}", "observe delayed", "sample n=2"])
def test_a_check_changes_nothing(line, tmp_path):
    session = started("load train")
    before = session.state
    assert refusal(session, f"check {line.format(tmp_path / 'out.csv')} = 1")
    assert session.state is before and not list(tmp_path.iterdir())


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def probtui(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def marked(folder, text, key=KEY):
    (folder / "key.prob").write_text(key, encoding="utf-8")
    (folder / "answers.prob").write_text(text, encoding="utf-8")
    return json.loads(probtui("mark", "key.prob", "answers.prob", "--json").stdout)


@pytest.mark.parametrize(
    ("line", "mistakes"),
    [
        ("Check P(Rain=heavy given not on time) = 0.239  # so", []),
        ("check P(heavy | delayed) = 0.051 / 0.213", []),
        ("check P(heavy | delayed) = ?\n" + FIRST + FIRST, []),
        ("check P(heavy | delayed) = 0.051", ["not-normalised"]),
        ("check P(heavy | delayed) = 0.77", ["unexplained"]),
        ("check P(heavy | delayed) = ?", ["unanswered"]),
        ("check P(heavy | delayed) =", ["unanswered"]),
        ("check P(heavy | delayed) = 0.24 +", ["unreadable"]),
        ("check P(heavy | delayed) = 9^9^9^9", ["unreadable"]),
        ("check P(heavy | delayed) = 1e999999999", ["unreadable"]),
        ("check P(heavy | delayed) = 1 * P(heavy, delayed) / 0.213", ["asked-the-engine"]),
        ("check P(heavy | delayed) = 0.23\n" + FIRST, ["contradictory"]),
        ("check P(heavy) = 0.1\ncheck P((", ["missing"]),
        ("observe delayed\ncheck P(heavy) = 17/71", ["missing"]),
        ("P(Rain) = <0, 0, 1>\nsave out.prob\ncheck P(heavy | delayed) = 1", ["unexplained"]),
    ],
)
def test_each_answer_is_named(folder, line, mistakes):
    report = marked(folder, f"{SECOND}{line}\n")
    assert (report["score"], report["out_of"], report["mistakes"]) == (2 - len(mistakes), 2, mistakes)
    assert sorted(file.name for file in folder.iterdir()) == ["answers.prob", "key.prob"]


def test_no_guess_is_free_for_being_wrong(folder):
    key = "\n".join([*LOSSES, "decide"])
    assert marked(folder, "check decide = taxi=3\ncheck decide = walk=1.4", key)["score"] == 0
    assert marked(folder, "check decide = taxi\ncheck decide = walk", key)["mistakes"] == ["contradictory"]


def test_a_formula_is_marked_unless_it_would_take_long(folder):
    key = "param p, q, r\nvar A\nP(a) = p\nP(not a)\n"
    assert marked(folder, "check P(not a) = (1 - p^2) / (1 + p)", key)["score"] == 1
    slow = " + ".join(f"1/(p + {k} q + r^2)" for k in range(40))
    assert marked(folder, f"check P(not a) = {slow}", key)["mistakes"] == ["unreadable"]


def test_numbers_follow_the_students_own_order(folder):
    assert marked(folder, "check P(Maintenance, Rain) = <0.28, 0.04, 0.01, 0.42, 0.16, 0.09>")["score"] == 1


@pytest.mark.parametrize(
    ("lines", "score"),
    [
        (["check P(heavy) = 0.1", "check P(heavy) = 17/71"], 2),
        (["check P(heavy | delayed) = 17/71", "check P(heavy) = 0.1"], 2),
        (["observe delayed", "check P(heavy) = 17/71"], 1),
        (["check P(heavy) = 17/71", "check P(heavy) = 0.1"], 0),
    ],
)
def test_one_spelling_under_two_kinds_of_evidence(folder, lines, score):
    assert marked(folder, "\n".join(lines), "load train\nP(heavy)\nobserve delayed\nP(heavy)\n")["score"] == score


def test_commands_are_matched_by_meaning(folder):
    key = "\n".join(
        [*LOSSES, "decide | delayed, yes", "Rain ⊥ Appointment | Train", "map Rain, Train", "P(none or miss)"]
    )
    lines = ["check appointment _|_ rain | train = yes", "check decide | Maintenance=yes, Train=delayed = walk"]
    lines += ["check map Train, Rain = on time, none", "check P(miss or none) = ?"]
    assert marked(folder, "\n".join(lines), key)["mistakes"] == ["unanswered"]


def test_bad_files_spoil_no_other_and_the_gradebook_runs_no_formula(folder):
    (folder / "key.prob").write_text(KEY)
    files = {"=1+1.prob": b"", "binary.prob": bytes(range(256)), "wide.prob": (FIRST + SECOND).encode("utf-16")}
    for name, data in files.items():
        (folder / name).write_bytes(data)
    for _ in range(2):  # the second time, it replaces its own gradebook
        result = probtui("mark", "key.prob", *files, "gone.prob", "--csv", "grades.csv")
        assert result.exit_code == 1 and "2/2" in result.stdout
    rows = list(csv.reader((folder / "grades.csv").read_text(encoding="utf-8").splitlines()))
    scores = [["'=1+1.prob", "0"], ["binary.prob", "0"], ["wide.prob", "2"], ["gone.prob", "0"]]
    assert [row[:2] for row in rows[1:]] == scores


@pytest.mark.parametrize("name", ["key.prob", "answers.prob", "register.csv"])
def test_the_gradebook_replaces_no_other_file(folder, name):
    marked(folder, FIRST)
    (folder / "register.csv").write_text("name,year\n")
    before = (folder / name).read_text()
    assert probtui("mark", "key.prob", "answers.prob", "--csv", name).exit_code == 2
    assert (folder / name).read_text() == before


def test_each_variant_has_its_own_key(folder):
    for name in ("keys", "class"):
        (folder / name).mkdir()
    for number in (1, 2):
        (folder / f"keys/key-{number}.prob").write_text(f"# Variant {number}\nvar A\nP(a) = 0.{number}\nP(not a)\n")
    for number in (1, 2, 3):
        (folder / f"class/{number}.prob").write_text(f"# Homework\n# Variant {number}\ncheck P(not a) = 4/5\n")
    reports = [json.loads(line) for line in probtui("mark", "keys", "class", "--json").stdout.splitlines()]
    assert [report["score"] for report in reports] == [0, 1, 0]
    assert reports[2]["error"] == "there is no key for variant 3"


@pytest.mark.parametrize(
    ("ending", "status", "said"),
    [("0.5", 1, "1 of 1 check failed"), ("0.5\n#> does not hold\n#> = 1/10", 0, "as recorded"), ("?", 0, "unanswered")],
)
def test_replay_fails_on_a_failed_check_unless_it_is_recorded(folder, ending, status, said):
    (folder / "a.prob").write_text(f"load train\ncheck P(heavy) = {ending}\n")
    result = probtui("replay", "a.prob")
    assert result.exit_code == status and said in result.stdout.splitlines()[-1]
