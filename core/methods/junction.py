"""The junction tree algorithm (Koller & Friedman, chapter 10)."""

from probtui.core.derivation.derive import Deriver
from probtui.core.derivation.factoring import junction
from probtui.core.document.answers import Numbers
from probtui.core.methods.derived import derived
from probtui.core.methods.method import Method, Task


def _answer(task: Task) -> Numbers:
    return derived(task, Deriver(task.board, junction.derive))


METHOD = Method(
    "junction",
    "Moralise, triangulate, and pass messages on the tree of cliques.",
    _answer,
    long_names=["junction tree", "junction trees", "junction tree algorithm", "join tree", "clique tree"],
)
