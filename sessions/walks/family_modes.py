"""The ways to walk a family."""

from probtui.core.document.walk import WalkMaker
from probtui.core.models.heredity import COPIES, Family
from probtui.sessions.walks.enumeration import MOST_ASSIGNMENTS, EnumerationWalk
from probtui.sessions.walks.peeling import PeelingWalk

FAMILY_MODES: dict[str, WalkMaker] = {"enumeration": EnumerationWalk, "peeling": PeelingWalk}
_SMALL_FAMILY = 7  # people; a larger one has too many assignments to be watched by default


def family_modes(family: Family) -> dict[str, WalkMaker]:
    """Those that suit its size, with the default first."""
    if len(family.people) <= _SMALL_FAMILY:
        return FAMILY_MODES
    unknown_traits = len(family.people) - len(family.evidence)
    if len(COPIES) ** len(family.people) * 2**unknown_traits <= MOST_ASSIGNMENTS:
        return dict(reversed(FAMILY_MODES.items()))
    return {"peeling": PeelingWalk}
