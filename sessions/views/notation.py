"""An answer's working and figures, in the notation that the settings ask for."""

from collections.abc import Sequence
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from probtui.core.document import numerals
from probtui.core.document.answers import Working
from probtui.core.document.figures import Cell, Drawing, Grid, Plot, Sentence
from probtui.core.document.step import Claim, Step
from probtui.sessions.state import Settings

if TYPE_CHECKING:  # few sessions need it, so start-up does not wait for it
    from probtui.core.document.walk import View, Walk

_MOST_REWRITTEN_ROWS = 1000  # a longer table is a listing, whose rows are made only as they are read

# Whoever asks again gets the very same steps, with whatever substeps have been made.
_WRITTEN: WeakKeyDictionary[Working, dict[tuple[str, int], list[Step]]] = WeakKeyDictionary()
_OF_WALKS: "WeakKeyDictionary[Walk, dict[tuple[str, int], numerals.Numerals]]" = WeakKeyDictionary()


def written_steps(working: Working, settings: Settings) -> list[Step]:
    notations = _WRITTEN.setdefault(working, {})
    wish = (settings.numbers, settings.digits)
    if wish not in notations:
        notation = _numerals(working.steps, settings)
        notations[wish] = [notation.step(step) for step in working.steps]
    return notations[wish]


def written_claims(claims: Sequence[Claim], settings: Settings) -> Sequence[Claim]:
    with_working = [claim for claim in claims if _has_working(claim)]
    if not with_working:
        return claims
    notation = _numerals(with_working, settings)
    return [notation.claim(claim) if _has_working(claim) else claim for claim in claims]


def frame_content(view: "View", settings: Settings) -> list[Claim | Step]:
    content = view.frame.content
    notation = _walk_numerals(view.walk, content, settings)
    return [notation.step(part) if isinstance(part, Step) else notation.claim(part) for part in content]


def frame_caption(view: "View", settings: Settings) -> Cell:
    """In the notation of the frame's working."""
    caption = view.frame.caption
    if isinstance(caption, str):
        return caption
    sentence = Sentence([caption])
    written = _walk_numerals(view.walk, [*view.frame.content, sentence], settings).claim(sentence)
    assert isinstance(written, Sentence)
    return written


def _walk_numerals(walk: "Walk", content: Sequence[Step | Claim], settings: Settings) -> "numerals.Numerals":
    if not walk.typical:
        return _numerals(content, settings)
    notations = _OF_WALKS.setdefault(walk, {})
    wish = (settings.numbers, settings.digits)
    if wish not in notations:
        notations[wish] = _numerals(walk.typical, settings)
    return notations[wish]


def _numerals(parts: Sequence[Step | Claim], settings: Settings) -> "numerals.Numerals":
    return numerals.Numerals.suiting(parts, settings.numbers, settings.digits)


def _has_working(claim: Claim) -> bool:
    if isinstance(claim, Grid):
        return len(claim.rows) <= _MOST_REWRITTEN_ROWS
    return not isinstance(claim, str | Plot | Drawing)
