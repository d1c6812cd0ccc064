"""Finding the trees that a derivation holds."""

from collections.abc import Sequence

from probtui.core.document.figures import Tree
from probtui.core.document.step import Step

_MOST_SUBSTEPS = 4  # a tree is among the first few, and later ones can be dear to make


def trees_in(steps: Sequence[Step]) -> list[Tree]:
    """Those of the steps themselves; failing that, those folded just beneath them."""
    trees = [claim for step in steps for claim in step.claims if isinstance(claim, Tree)]
    if trees:
        return trees
    substeps = [substep for step in steps for substep in step.substeps(_MOST_SUBSTEPS)]
    return [claim for step in substeps for claim in step.claims if isinstance(claim, Tree)]
