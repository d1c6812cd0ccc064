from fractions import Fraction

import pytest
from support import answer, fractions, refusal, run, started, values

from probtui.sessions import examples
from probtui.sessions.assist.completion import complete
from probtui.sessions.commands.registry import COMMANDS


@pytest.mark.parametrize(
    ("source", "line", "expected"),
    [
        ("train", "P(Rain | train=delayed)", "98/213 64/213 17/71"),
        ("train", "P(light, no, delayed, miss)", "12/625"),
        ("train", "P(Train=on time)  # a comment", "787/1000"),
        ("train", "1 − P（delayed）", "787/1000"),
        ("train", "P(delayed given heavy) P(heavy) / P(delayed)", "17/71"),
        ("train", "P(Rain in {light, heavy} ∧ ¬miss | yes ∨ delayed)", "157/775"),
        ("train", "P(Train | Rain)", "43/50 7/50 17/25 8/25 49/100 51/100"),
        ("train", "P(Rain, delayed)", "49/500 8/125 51/1000"),
        ("train", 'P("RAIN"="Heavy")', "1/10"),
        ("burglary", "P(B | +j, +m)", "592242590/2084100239 1491857649/2084100239"),
        ("burglary", "Pr(b ∣ j ^ -m)", "28530490/5561652829"),
        ("burglary", "P(burglary | J=true, ¬m) = ?", "28530490/5561652829"),
        ("dice", "P(Red=6 or 5)", "1/3"),
        ("dice", "P(Sum % 2 = 0, Red - Blue in -1..1, Red mod 2 = 1)", "1/12"),
        ("train", "P(heavy | delayed) using variable elimination", "17/71"),
        ("student", "P(i1 | g3, d1)", "6/55"),
        ("asia", "P(bronc | ¬dysp, !xray)", "65633124/437007887"),
        ("sprinkler", "P(rain | wetgrass)", "509/719"),
        ("dice", "P(Sum >= 10 | Red=6)", "1/2"),
        ("dice", "P(Red = Blue)", "1/6"),
        ("dice", "P(2 < Red + Blue <= 4)", "5/36"),
        ("dice", "P(max(Red, Blue) in 5..6)", "5/9"),
        ("dice", "P(Red=6, Red=4)", "0"),
        ("dice", "(1 - P(Red=6))^2", "25/36"),
    ],
)
def test_spellings(source, line, expected):
    assert values(answer(f"load {source}", line)) == fractions(expected)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("P(Rain | trian=delayed)", "did you mean Train"),
        ("P(Rain | train=delayd)", "did you mean delayed"),
        ("P(Rain | train=", "the line ends"),
        ("P(Rain) = <0.7, 0.2, 0.2>", "sums to 1.1"),
        ("P(Rain) = <1.2, -0.1, -0.1>", "not a probability"),
        ("P(Rain) = <0.5, 0.5>", "needs 3 numbers"),
        ("P(Appointment | Train) = <0.9, 0.6, 0.1, 0.4>", "columns do sum to 1"),
        ("P(Train | none) = <0.5, 0.5>", "forget Train"),
        ("Appointment -> Rain", "Rain → Train → Appointment → Rain"),
        ("load nowhere.bif", "nowhere.bif"),
        ("load trian", "did you mean train"),
        ("observe Rain", "needs a state"),
        ("obsreve delayed", "did you mean observe"),
        ("retract Rain", "not observed"),
        ("P(Rain) using magic", "no method"),
        ("P(Rain) + 1", "one number"),
        ("P(heavy) / 0", "divides by zero"),
        ('P("Rain)', "never closed"),
        ("P(Rain > light)", "not numbers"),
        ("var X in {1, 2, ..., 6}", "dots"),
        ("P(heavy) = 0.2", "type the whole row"),
        ("var X in {a, a}", "twice"),
        ("1e999999999", "limit"),
        ("9^9^9^9", "limit"),
        ("(" * 500, "limit"),
        ("var X in 1..100000000", "limit"),
    ],
)
def test_mistakes_are_named_and_change_nothing(line, said):
    assert said in refusal(started("load train"), line)


def test_an_error_points_at_its_place():
    assert started("load train").run("P(Rian)").to_json()["error"]["span"] == [2, 6]


def test_cells_rows_and_remainders():
    session = started("var A in {x, y, z}", "P(x) = 50%", "P(y) = 1/5")
    assert values(run(session, "P(A)")) == fractions("1/2 1/5 3/10")
    assert values(run(session, "P(y) = 0.1", "P(A)")) == fractions("1/2 1/10 2/5")
    assert "rescaled" in run(session, "P(A) = ⟨0.3333, 0.3333, 0.3333⟩").notes[1]
    assert run(session, "P(x)").value == Fraction(1, 3)
    assert run(session, "var B", "P(b) = 0.2", "P(b) = 0.7", "P(¬b)").value == Fraction(3, 10)


def test_names_in_any_script():
    lines = ["var 天气 in {晴, 雨}", 'var "f[x]" in {"(0, 10]", "a[/]"}', "P(天气) = <0.25, 0.75>"]
    lines += ['P("f[x]" | 天气) = <0.1, 0.9, 0.5, 0.5>', "var मौसम, A', b.c", "P(मौसम) = 0.5"]
    result = answer(*lines, 'P(天气 | "f[x]"="(0, 10]")')
    assert result["晴"] == Fraction(1, 16)
    assert values(answer(*lines, result.query)) == values(result)


def test_an_ambiguous_state_is_refused():
    assert "ambiguous" in refusal(started("load asia"), "P(yes)")


def test_standing_evidence_and_undo():
    session = started("load train", "observe on time", "observe train=delayed")
    assert run(session, "P(heavy)").query == "P(Rain=heavy | Train=delayed)"
    assert run(session, "retract train", "P(heavy)").value == Fraction(1, 10)
    assert run(session, "undo", "P(heavy)").value == Fraction(17, 71)


@pytest.mark.parametrize(
    "command", [command for command in COMMANDS if command.examples], ids=lambda command: command.name
)
def test_the_examples_in_help_run(command):
    assert answer(f"load {command.model}" if command.model else "new", *command.examples).ok
    assert command.examples[-1] in repr(answer(f"help {command.name}"))


@pytest.mark.parametrize("name", examples.summaries())
def test_bundled_examples_load(name):
    assert "Loaded" in answer(f"load {name}").notes[0]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("P(Rain | train=", ["on time", "delayed"]),
        ("P(Rain | train=on t", ["on time"]),
        ("P(Rain in {none, h", ["heavy"]),
        ("P(app", ["Appointment"]),
        ("obs", ["observe"]),
        ("observe del", ["delayed"]),
        ("load spr", ["sprinkler"]),
        ("P(Rain) using enu", ["enumeration"]),
        ("set arithmetic f", ["float"]),
    ],
)
def test_completion_knows_the_model(typed, offered):
    assert [found.text for found in complete(typed, started("load train").state.network)] == offered


def test_a_set_of_states_narrows_the_evidence_and_a_state_replaces_it():
    session = started("load dice", "observe Sum >= 10", "observe Sum <= 11")
    assert run(session, "P(Sum=10)").value == Fraction(3, 5)
    assert "in place of Sum >= 10 and Sum <= 11" in run(session, "observe Sum=2").notes[0]


def test_arrows_both_ways_and_a_table_without_its_parents_priors():
    session = started("Cold -> Fever <- Flu", "P(Fever | Cold, Flu) = noisy_or(0.4, 0.8)")
    assert run(session, "(Cold ⊥⊥ Flu)").holds
    assert run(session, "P(Fever | Cold, Flu)")["true", "true", "true"] == Fraction(22, 25)
