"""All the evidence on one line."""

from collections.abc import Sequence

from probtui.sessions.views.overview import FOR_THIS_QUESTION, Overview
from probtui.tui.render.spans import Line, cleaned_width, fitted, span, width

# Links.
KEEP = ("keep", None)
LIST = ("list", None)

_MOST_TEXTS = 40  # more conditions than fit any line
_LEAST_TEXT = 12  # cells; less would not show whose state it is


def evidence_line(overview: Overview, room: int) -> Line:
    """The standing conditions, and then the question's own. Those that do not fit are counted."""
    standing = overview.state.evidence.summary()
    supposed = [str(condition) for condition in overview.question.conditions]
    label = span("Evidence ", "dim", LIST)
    if not supposed:
        if not standing:
            return [label, span("none", "dim", LIST)]
        return [label, span(_listed(standing, room - width([label])), "observed", LIST)]
    line: Line = []
    lead = span(f"{FOR_THIS_QUESTION} ", "dim", LIST)
    keep = [span("  ^o", "keyword", KEEP), span(" keeps", "dim", KEEP)]
    spare = room - width([lead, *keep])
    if standing:
        share = max(spare - cleaned_width(", ".join(supposed)), spare // 2)
        line = [span(_listed(standing, share - len(" · ")), "observed", LIST), span(" · ", "dim")]
    elif spare - cleaned_width(", ".join(supposed)) >= width([label]):
        line = [label]
    return [*line, lead, span(_listed(supposed, spare - width(line)), "supposed", LIST), *keep]


def _listed(texts: Sequence[str], room: int) -> str:
    """The latest of the texts that fit, and a count of the others."""
    for count in range(min(len(texts), _MOST_TEXTS), 0, -1):
        others = f" +{len(texts) - count:,} more" if count < len(texts) else ""
        text = ", ".join(texts[-count:]) + others
        if cleaned_width(text) <= room:
            return text
    return fitted(texts[-1], max(room - len(others), _LEAST_TEXT)) + others
