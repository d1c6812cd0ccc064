"""A worksheet states the whole problem and no answer, for every command that asks something."""

import json
from pathlib import Path

import pytest
from support import refusal, run, started

from probtui.core.base.numbers import decimal_text, exact_text, is_formula
from probtui.sessions.commands.registry import COMMANDS

ASKED = [command for command in COMMANDS if command.in_files and command.examples]
EDITED_LEARNING = ["learn tennis using naive", "forget Wind", "P(Wind) = <0.37, 0.63>", "P(Play | strong, sunny)"]


def sheet(*lines, suffix="md"):
    started(*lines, f"export sheet.{suffix} questions overwrite")
    return Path(f"sheet.{suffix}").read_text(encoding="utf-8").replace("\\", "")


def checks(name):
    """The verdict on each `check` of a file, run line by line in a new session."""
    session = started()
    lines = Path(name).read_text(encoding="utf-8").splitlines()
    results = [run(session, line) for line in lines]
    return [result.holds for line, result in zip(lines, results) if line.startswith("check ")]


@pytest.mark.parametrize("command", ASKED, ids=lambda command: command.name)
def test_no_command_leaks_its_answer_and_every_key_marks_itself(command):
    session = started(*([f"load {command.model}"] if command.model else []))
    results = [run(session, line) for line in command.examples]
    values = [row.value for result in results for row in result.rows if row.value and not is_formula(row.value)]
    exact = {text for text in map(exact_text, values) if text and len(text) > len("1/100")}
    rounded = {text for text in map(decimal_text, values) if not text.endswith("0")}
    for suffix in ("md", "tex", "html", "json", "prob"):
        run(session, f"export sheet.{suffix} questions", f"export key.{suffix}")
        text = Path(f"sheet.{suffix}").read_text(encoding="utf-8")
        assert not [answer for answer in exact | rounded if answer in text]
    verdicts = checks("key.prob")
    assert all(verdicts)
    assert checks("sheet.prob") == [None] * len(verdicts)


@pytest.mark.parametrize(
    ("lines", "stated", "hidden"),
    [
        (["load fever", "P(fever | cold, flu)"], ["noisy-OR", "| Malaria | 0.9 |"], ["0.88", "0.12"]),
        (["load dice", "P(Sum = 7)"], ["Sum := Red + Blue"], ["P(Sum |"]),
        (["var A, B", "P(A, B) = <0.1, 0.2, 0.3, 0.4>", "P(b | a)"], ["| false | true | 0.3 |"], ["→", "1/3", "0.7"]),
        (["var A, B", "P(a, b) = 0.1", "P(a, ¬b) = 0.2", "P(a)"], ["| false | true | ? |"], ["0.3"]),
        (["given P(a | b) = 0.8", "given P(b) = 0.4", "P(a)"], ["= 0.8", "= 0.4"], ["0.32", "low"]),
        (["load weather", "viterbi Weather"], ["P(Weather[t] | Weather[t-1])", "[yes, yes, no, yes"], ["rain, rain"]),
        (["load train", "loss walk | Rain = <0, 23, 170>", "loss bus = 3", "decide"], ["170", "of walk and bus"], []),
        (["load train", "observe Rain != none", "P(miss)"], ["Observed: Rain"], []),
        (["load train", "factor f(Train) = <30, 5>", "factor g = f * f"], ["| on time | 30 |", "f * f"], ["900"]),
        (["load train", "factor f = P(Rain) * P(Rain)", "factor g = f * f"], ["2. factor g"], ["0.49"]),
        (["load train", "check P(heavy | delayed) = 0.777"], ["P(Rain=heavy | Train=delayed)"], ["0.777", "17/71"]),
        (["load train", "check P(heavy | delayed) = ?"], ["1. P(Rain=heavy | Train=delayed)"], []),
        (["load train", "sample draws=[0.75, 0.1, 0.5, 0.95]"], ["0.75, 0.1, 0.5, 0.95", "cumulative"], []),
        (["learn tennis using chow-liu", "P(Play)"], ["| 14 |", "Add 1 to every count"], ["→", "5/8", "0.625"]),
        (EDITED_LEARNING, ["0.37", "0.63"], ["P(Outlook |"]),
        (["learn tennis using naive", "classify tennis"], ["| Humidity | Wind |\n"], []),
        (["heredity family0 mutation=0.05"], ["| Harry | Lily | James |", "0.05", "James.trait=true"], ["0.9025"]),
        (["pagerank corpus0 damping=0.6 rounds=2"], ["| 2.html | 1.html, 3.html |", "is 0.6", "2 rounds"], []),
        (["load burglary", "param p", "P(b) = p", "solve P(b | a) = 1/2 for p # p = 0.0017"], ["for p"], ["0.0017"]),
    ],
)
def test_each_kind_of_problem_is_stated_as_it_was_given(lines, stated, hidden):
    text = sheet(*lines)
    assert [part for part in stated if part not in text] == []
    assert [part for part in hidden if part in text] == []
    started(*lines, "export key.prob")
    assert all(checks("key.prob"))


def test_a_long_table_has_all_its_rows():
    lines = ["var N in 1..100", "var B", "P(N) = uniform", *(f"P(b | N={n}) = {n}/1000" for n in range(1, 101))]
    assert "| 100 | 0.1 | 0.9 |" in sheet(*lines, "P(b)")


def test_only_what_changes_is_stated_again():
    before, after = sheet("load train", "P(miss)", "P(Rain) = <0.5, 0.3, 0.2>", "P(miss)").split("Changes to the model")
    assert "P(Appointment | Train)" in before
    assert "none 0.5 &emsp; light 0.3 &emsp; heavy 0.2" in after
    assert "P(Appointment | Train)" not in after


def test_comments_word_the_questions_and_remarks_stay_in_the_key():
    lines = [
        "# Show your working.",
        "",
        "load train",
        "# How is the weather?",
        "P(Rain | delayed)",
        "# Mostly dry.",
        "",
    ]
    lines += ["P(miss)  # Will you miss it?", "# That was 16%. And now?", "P(miss | heavy)", "Rain ⊥ Train  # no"]
    text = sheet(*lines)
    for part in ("Show your working.", "1. How is the weather?", "none, light, heavy", "2. Will you miss it?"):
        assert part in text
    assert not any(part in text for part in ("Mostly dry", "16%", "4. no"))
    started(*lines, "export key.md")
    assert "Mostly dry." in Path("key.md").read_text(encoding="utf-8")


def test_a_json_worksheet_has_the_tables():
    started("load train", "# Dry?", "P(none | delayed)", "export sheet.json questions")
    (question,) = json.loads(Path("sheet.json").read_bytes())
    assert question["wording"] == "Dry?"
    assert {"header": ["none", "light", "heavy"], "rows": [["0.7", "0.2", "0.1"]], "omitted": 0} in question["given"]


def test_a_file_to_fill_in_follows_the_session_and_names_what_it_cannot_mark():
    session = started("load train", "observe delayed", "P(heavy)", "retract", "do Maintenance=yes", "mpe")
    run(session, "P(Rain) using rejection n=50", "load car", "Gas ⊥ Radio", "export key.prob")
    assert "cannot mark question 3" in run(session, "export homework.prob questions").notes[1]
    assert "check P(heavy) = 17/71" in Path("key.prob").read_text(encoding="utf-8")
    assert checks("key.prob") == [True] * 3
    run(started(), "load homework.prob", "export again.prob")
    assert checks("again.prob") == [True] * 3


def test_answers_of_many_kinds_can_be_marked():
    lines = ["load weather", "filter Weather", "viterbi Weather", "load burglary", "inform Burglary | j", "parameters"]
    lines += ["blanket Alarm", "pagerank corpus0", "check PR(1.html) = ? rounds=1", "transition 1.html", "new"]
    started(*lines, "given P(a | b) = 0.5", "given P(b) = 0.2", "P(a)", "export key.prob")
    assert checks("key.prob") == [True] * 9


def test_a_key_shows_as_much_working_as_is_asked_for():
    session = started("load student", "P(Intelligence | l1, s0)")
    sizes = []
    for amount in ("none", "key", "all"):
        run(session, f"export key.md steps={amount} overwrite")
        sizes.append(len(Path("key.md").read_bytes()))
    assert sizes[0] < sizes[1] < sizes[2]
    assert "no working" in refusal(session, "export sheet.md questions steps=all")
    assert "variants=" in refusal(session, "export sheet.md seed=1")
