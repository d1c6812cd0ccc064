from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from probtui.core.base.errors import ProbError
from probtui.core.base.progress import Stopped
from probtui.core.document.step import Step


def rules(steps):
    return [step.rule for step in steps]


def test_two_threads_get_the_same_substeps():
    begun, may_go_on = Event(), Event()

    def expand():
        yield Step("a", [])
        begun.set()
        may_go_on.wait()
        yield from (Step("b", []), Step("c", []))

    step = Step("whole", [], expand)
    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(step.substeps, 2)
        begun.wait()
        try:
            assert rules(step.substeps(1)) == ["a"]  # what is made already needs no wait
            second = pool.submit(step.substeps, 5)
            with pytest.raises(TimeoutError):
                second.result(timeout=0.05)
        finally:
            may_go_on.set()
    assert rules(second.result()) == ["a", "b", "c"]
    assert first.result() == second.result()[:2]


def test_an_interruption_loses_and_repeats_no_substep():
    interruptions = [Stopped()]

    def expand():
        yield Step("a", [])
        if interruptions:
            raise interruptions.pop()
        yield Step("b", [])

    step = Step("whole", [], expand)
    (shown,) = step.substeps(1)
    with pytest.raises(Stopped):
        step.substeps(5)
    assert rules(step.substeps(5)) == ["a", "b"]
    assert step.substeps(1)[0] is shown


def test_a_refusal_is_the_last_substep_and_comes_once():
    def expand():
        yield Step("a", [])
        raise ProbError("too large")

    step = Step("whole", [], expand)
    assert rules(step.substeps(5)) == rules(step.substeps(9)) == ["a", "Not shown"]
