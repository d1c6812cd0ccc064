"""Inference by enumeration (Russell & Norvig, section 13.3)."""

from probtui.core.derivation.derive import Deriver
from probtui.core.derivation.rules import enumeration
from probtui.core.document.answers import Numbers
from probtui.core.methods.derived import derived
from probtui.core.methods.method import Method, Task


def _answer(task: Task) -> Numbers:
    return derived(task, Deriver(task.board, enumeration.derive))


METHOD = Method(
    "enumeration",
    "Sum the chain rule's product over the hidden variables, term by term.",
    _answer,
    long_names=["inference by enumeration", "full enumeration"],
)
