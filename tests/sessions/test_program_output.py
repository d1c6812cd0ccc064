"""`check output`, on what right and buggy programs print."""

from pathlib import Path

import pytest
from student_programs import heredity, iteration, sampling
from support import cli, refusal, run, started

from probtui.sessions.assist.completion import complete

HEREDITY_BUGS = """no-mutation mutation-misapplied one-copy-parent one-way-only one-copy-child same-parent-twice
prior-for-children prior-twice trait-ignored trait-misread update-assigns not-normalised normalised-in-place"""
SHARED_BUGS = "dead-end-self-link damping-swapped damping-forgotten"
ITERATION_BUGS = "dead-ends-ignored not-converged updated-in-place links-reversed wrong-link-count jump-not-divided"
SAMPLING_BUGS = "weights-ignored counts-not-divided"


def checked(text, *lines, encoding="utf-8"):
    Path("mine.txt").write_bytes(text.encode(encoding))
    found = run(started(*lines), "check output mine.txt").to_json()
    return found["holds"], found["mistake"], " ".join(found["notes"])


def refused(text, *lines):
    Path("mine.txt").write_text(text)
    return refusal(started(*lines), "check output mine.txt")


@pytest.mark.parametrize("number", range(3))
def test_right_programs_pass(number):
    family, corpus = f"family{number}", f"corpus{number}"
    assert checked(heredity(family), f"heredity {family}")[:2] == (True, None)
    for seed, way in enumerate([{}, {"keeps_old": True}, {"tolerance": 1e-4}, {"tolerance": 1e-9}]):
        holds, _, notes = checked(sampling(corpus, seed=seed, n=10**seed * 10) + iteration(corpus, **way))
        assert holds
        assert f"bundled {corpus}" in notes


@pytest.mark.parametrize("bug", HEREDITY_BUGS.split())
def test_a_bug_in_heredity_is_named(bug):
    assert checked(heredity("family0", bug))[:2] == (False, bug)


@pytest.mark.parametrize("bug", f"{SHARED_BUGS} {ITERATION_BUGS}".split())
def test_a_bug_in_iteration_is_named(bug):
    assert checked(iteration("corpus2", bug))[:2] == (False, bug)


@pytest.mark.parametrize("bug", f"{SHARED_BUGS} {SAMPLING_BUGS}".split())
def test_a_bug_in_sampling_is_named(bug):
    assert checked(sampling("corpus2", bug) + iteration("corpus2"))[:2] == (False, bug)


def test_other_bugs_get_symptoms_and_lines_that_run():
    holds, mistake, notes = checked(heredity("family0", "no-mutation", "not-normalised"))
    assert (holds, mistake) == (False, None)
    assert "do not sum to 1" in notes
    (line,) = [part for part in notes.split("`") if part.startswith("joint(")]
    assert 0 < run(started("heredity family0"), line).value < 1
    assert "Off: Harry." in checked(heredity("family0", "unheard-of"))[2]
    holds, mistake, notes = checked(iteration("corpus0", "unheard-of"))
    assert (holds, mistake) == (False, None)
    assert "Too low: 1.html, 2.html and 3.html." in notes


def test_the_loaded_numbers_are_used():
    assert checked(heredity("family0", "no-mutation"), "heredity family0 mutation=0")[0]
    assert checked(iteration("corpus1", "unheard-of"), "pagerank corpus1 damping=0.6")[0]


def test_prompts_and_debugging_lines_are_passed_over():
    text = f"PS C:\\ai> python pagerank.py corpus0\n{sampling('corpus0')}1.html: 0.25\n  diff: 0.1\nold:\n"
    holds, _, notes = checked((text + iteration("corpus0")).replace("\n", "\r\n"), encoding="utf-16")
    assert holds
    assert "Passed over 4 lines with no result: 1, 7, 8 and 9." in notes
    assert checked("joint:\n0.0026\n" + heredity("family0").replace("  ", ""))[0]


def test_a_traceback_is_reported_with_what_came_before():
    crash = 'Traceback (most recent call last):\n  File "C:\\ai\\pagerank.py", line 80, in iterate_pagerank\n'
    crash += "    raise NotImplementedError\nNotImplementedError\n"
    for text in (crash, sampling("corpus0") + crash):
        holds, mistake, notes = checked(text)
        assert (holds, mistake) == (False, "crashed")
        assert "pagerank.py, line 80, in iterate_pagerank" in notes


def test_missing_unknown_and_nan_figures_do_not_pass():
    right = heredity("family0")
    cases = {
        "Nothing is printed for Lily": right[: right.index("Lily")],
        "unknown here: Lilly": right.replace("Lily", "Lilly"),
        "nan or inf": right.replace("0.4557", "nan"),
    }
    for said, text in cases.items():
        holds, _, notes = checked(text, "heredity family0")
        assert not holds
        assert said in notes
    assert not checked(iteration("corpus0") + "  5.html: 0.0000\n", "pagerank corpus0")[0]
    assert not checked("PageRank Results from Iteration\n", "pagerank corpus0")[0]


def test_what_cannot_be_marked_is_refused():
    assert "no results" in refused("hello\n")
    assert "line 25: Harry comes a second time" in refused(heredity("family0") * 2)
    assert "`heredity family0`" in refused(heredity("family0"), "heredity family1")
    assert "family1 or family2" in refused("Ron:\n Gene:\n  2: 0.1\n")
    assert "`pagerank FOLDER`" in refused("PageRank Results from Iteration\n  mine.html: 1.0000\n")


def test_a_name_called_output_is_still_checked():
    assert run(started("var Output", "P(output) = 0.3"), "check P(output) = 0.3").holds
    Path("links.csv").write_text("source,target\ninput,output\noutput,input\n")
    assert run(started("pagerank links.csv"), "check output = 1/2").holds


def test_the_file_is_remembered():
    Path("mine.txt").write_text(heredity("family0"))
    session = started("check output mine.txt")
    Path("mine.txt").unlink()
    run(session, "save kept.prob")
    assert cli("replay", "kept.prob").returncode == 0


def test_help_and_completion_know_the_two_words():
    Path("mine.txt").write_text("")
    session = started()
    assert "check output FILE" in repr(run(session, "help check output"))
    assert "mine.txt" in [found.text for found in complete("check output mi", session.state.network)]
