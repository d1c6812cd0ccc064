"""Cutset conditioning (Pearl, 1988)."""

from probtui.core.derivation.derive import Deriver
from probtui.core.derivation.factoring import cutset
from probtui.core.document.answers import Numbers
from probtui.core.methods.derived import derived
from probtui.core.methods.method import Method, Task


def _answer(task: Task) -> Numbers:
    return derived(task, Deriver(task.board, cutset.derive, finds_joints=False))


METHOD = Method(
    "cutset",
    "Fix variables that break every loop, and add up the polytrees.",
    _answer,
    long_names=["cutset conditioning", "loop cutset", "loop cutset conditioning"],
)
