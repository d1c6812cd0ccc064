"""A lesson as a worksheet, a key and variants, and what a page has that a screen has not, or lacks."""

from pathlib import Path

from support import run, started


def text_of(name):
    return Path(name).read_text(encoding="utf-8")


def test_a_loaded_lesson_is_exported_with_its_questions_and_then_the_teachers_own():
    session = started("load lesson-bayes", "# How common is a positive test?", "P(test)")
    assert run(session, "export sheet.md questions").notes[0] == "Wrote 3 questions to sheet.md."
    run(session, "export key.md")
    assert "One person in a thousand" in text_of("sheet.md")
    assert "How common is a positive test?" in text_of("sheet.md")
    assert "outnumber" not in text_of("sheet.md")
    assert "outnumber" in text_of("key.md")


def test_a_loaded_lesson_is_saved_by_its_name():
    run(started("load lesson-bayes"), "save mine.prob")
    assert "load lesson-bayes" in text_of("mine.prob")
    assert "outnumber" not in text_of("mine.prob")


def test_a_lesson_that_follows_other_questions_gives_no_answer_away():
    run(started("load train", "# Is it wet?", "P(Rain)", "load lesson-bayes"), "export sheet.md questions")
    assert "Is it wet?" in text_of("sheet.md")
    assert "outnumber" not in text_of("sheet.md")


def test_a_variant_of_a_lesson_keeps_only_its_opening():
    run(started("load lesson-monty-hall"), "export sheets/ variants=1 seed=1 format=md")
    for name in ("worksheets/sheet-01.md", "worksheets/sheet-01.prob", "keys/key-01.md"):
        text = text_of(f"sheets/{name}")
        assert "Should you switch?" in text
        assert "as likely" not in text and "tosses a coin" not in text


def test_a_key_has_the_credible_intervals_and_a_worksheet_has_not():
    run(started("learn tennis using naive"), "export key.md", "export sheet.md questions")
    assert "0.163 to 0.616" in text_of("key.md")
    assert "0.163" not in text_of("sheet.md")


def test_a_hint_is_left_out_of_a_page_and_a_name_that_looks_like_one_is_not():
    name = '"`walk` home"'
    session = started(f"var {name}, B, C", f"P({name}) = <0.5, 0.5>", f"P(b | {name}) = <0.2, 0.9>")
    result = run(session, f"P(c | {name}) = <0.3, 0.4>", f"blanket {name}", f"impact P({name}=true | b, c) top=1")
    assert "The largest 1 of 2 impacts; top= gives more." in result.notes
    run(session, "export key.md")
    assert "The largest 1 of 2 impacts." in text_of("key.md")
    assert "home is independent of everything else" in text_of("key.md")
