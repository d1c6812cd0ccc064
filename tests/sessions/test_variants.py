"""Each student gets other, tidy numbers, and a key that agrees with them."""

from fractions import Fraction
from pathlib import Path

import pytest
from support import cli, refusal, run, started, values

TRAIN = ["load train", "loss walk | Rain = <0, 23, 170>", "loss taxi = 31", "P(Rain | delayed)", "decide | delayed"]
FACTS = ["given P(a | b) = 0.8", "given P(b) = 0.4", "given P(a) = 0.5", "given P(¬b) = 0.6", "P(b | a)"]


def keys(*lines, count=6):
    """Each variant's key as a session, once all its checks have held."""
    started(*lines, f"export sheets/ variants={count} seed=1 format=prob")
    sessions = []
    for path in sorted(Path("sheets/keys").iterdir()):
        sessions.append(started())
        verdicts = [run(sessions[-1], line).holds for line in path.read_text(encoding="utf-8").splitlines()]
        assert True in verdicts
        assert False not in verdicts
    return sessions


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*.*")}


@pytest.mark.parametrize(
    "lines",
    [
        TRAIN,
        FACTS,
        ["load fever", "P(flu | fever)"],
        ["load dice", "P(Sum >= 10)"],
        ["load weather", "P(Weather[8])"],
        ["heredity family0", "P(Harry.gene)"],
        ["var A, B", "P(A, B) = <0.1, 0.2, 0.3, 0.4>", "P(b | a)"],
        ["load train", "factor f = P(Rain) * P(Train | Rain)", "factor f = sum(f, Rain)", "P(delayed)"],
    ],
)
def test_every_kind_of_model_gets_distinct_variants(lines):
    question = next(line for line in reversed(lines) if line.startswith("P("))
    answers = [tuple(values(run(session, question))) for session in (started(*lines), *keys(*lines))]
    assert len(set(answers)) == len(answers)


def test_numbers_keep_their_digits_their_zeros_and_their_rarity():
    lines = ["var D, T", "var C in {x, y, z}", "P(d) = 0.001", "P(t | d) = 1", "P(t | ¬d) = 0.05"]
    for session in keys(*lines, "P(C) = <0, 3/7, 4/7>", "P(d | t)", count=12):
        (rare,), (false_alarm,), thirds = (values(run(session, line)) for line in ("P(d)", "P(t | ¬d)", "P(C)"))
        assert rare * 1000 in (1, 2, 3)
        assert false_alarm * 100 in range(3, 11)
        assert values(run(session, "P(t | d)")) == [1]
        assert [(share * 7).denominator for share in thirds] == [1, 1, 1]
        assert thirds[0] == 0 < min(thirds[1:])


def test_a_seed_repeats_the_variants_in_the_shell_too():
    started(*TRAIN, "save homework.prob", "export first/ variants=3 seed=5", "export other/ variants=3 seed=6")
    assert cli("export", "homework.prob", "second", "--variants", "3", "--seed", "5").returncode == 0
    assert contents("first") == contents("second") != contents("other")
    assert len(contents("first/worksheets")) == len(contents("first/keys")) == 6


def test_comments_follow_the_numbers():
    lines = ["var Ill, Test", "P(ill) = 0.07", "P(Test | Ill) = <0.9, 0.1, 0.25, 0.75>"]
    sessions = keys(*lines, "# {P(ill)%} are ill. Are you ill?", "P(ill | test)")
    for session, path in zip(sessions, sorted(Path("sheets/worksheets").iterdir())):
        (prior,) = values(run(session, "P(ill)"))
        assert f"{prior / Fraction(1, 100)}% are ill. Are you ill?" in path.read_text(encoding="utf-8")


def test_what_cannot_vary_is_refused_or_named():
    assert "the data" in refusal(started("learn tennis using naive", "P(Play)"), "export sheets/ variants=2")
    assert "alike" in refusal(started("load car", "Gas ⊥ Radio"), "export sheets/ variants=2")
    assert "limit" in refusal(started(*TRAIN), "export sheets/ variants=100000")
    assert not Path("sheets").exists()
    notes = run(started(*TRAIN, "pagerank corpus0"), "export sheets/ variants=2 format=md").notes
    assert "Not varied: the links." in notes


def test_nothing_is_written_if_one_file_cannot_be():
    session = started(*TRAIN)
    Path("sheets/keys").mkdir(parents=True)
    Path("sheets/keys/key-02.html").write_text("mine")
    assert "already exists" in refusal(session, "export sheets/ variants=3 seed=1")
    assert list(contents("sheets").values()) == [b"mine"]
    Path("blocked").mkdir()
    Path("blocked/keys").write_text("a file")
    assert "cannot write" in refusal(session, "export blocked/ variants=3 seed=1")
    assert [path.name for path in Path("blocked").iterdir()] == ["keys"]
    run(session, "export sheets/ variants=3 overwrite seed=1")
    assert "sheet-03.html" in run(session, "export sheets/ variants=2 seed=2").notes[-1]
