"""One variable at one time, by the forward–backward algorithm. It needs no unrolled network, however long the series."""

from probtui.core.methods import exact
from probtui.core.methods.method import Method, Refusal, Task


def _applies(task: Task) -> Refusal | None:
    return Refusal("to be ported")


METHOD = Method("smoothing", "", exact.METHOD.answer, _applies)
