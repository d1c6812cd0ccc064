"""pyAgrum writes XDSL and UAI tables with the first parent varying fastest, where both formats want the last."""

import re
from collections.abc import Sequence

from probtui.core.base.errors import ProbError
from probtui.core.formats.networks.network_builder import NetworkBuilder

_LAST_CHECKED = (3, 3, 1)  # a later release may keep this order, or mend it
_VERSION = re.compile(r"(\d{1,4})\.(\d{1,4})\.(\d{1,4})")


def reversed_parents(builder: NetworkBuilder, child: str, parents: Sequence[str]) -> list[str]:
    """The parents that pyAgrum listed, in the order that its table has."""
    if len(parents) > 1:
        builder.note("pyAgrum wrote this file, so the parents of {} were read in its order: the first fastest.", child)
    return list(reversed(parents))


def require_checked_version(application: str, child: str) -> None:
    version = _VERSION.search(application)
    if not version or tuple(map(int, version.groups())) > _LAST_CHECKED:
        last = ".".join(map(str, _LAST_CHECKED))
        raise ProbError(
            f"the order of the table of {child} is unknown: pyAgrum up to {last} reverses the parents, "
            f"and this file is from {application}",
            "save it from pyAgrum as .bif",
        )
