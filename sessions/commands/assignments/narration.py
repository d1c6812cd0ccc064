"""A lesson's narration tells what its numbers are and what each answer shows, so a handout leaves much of it out."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from probtui.sessions.examples import LESSON_HEADING
from probtui.sessions.language.tokens import tokenize
from probtui.sessions.storage.record import Entry, flattened


def has_lesson(entries: Sequence[Entry]) -> bool:
    """Whether they are a lesson, or load one."""
    return _is_lesson(entries) or any(has_lesson(entry.loaded.entries) for entry in entries if entry.loaded)


def without_narration(entries: Sequence[Entry], kept: Callable[[Sequence[Entry]], int]) -> list[Entry]:
    """`kept` says how many of a lesson's entries keep their comments. Lines typed after it keep theirs."""
    end = kept(entries) if _is_lesson(entries) else len(entries)
    result = []
    for place, entry in enumerate(entries):
        line = entry.line if place < end else _without_comment(entry.line)
        loaded = entry.loaded and entry.loaded._replace(entries=without_narration(entry.loaded.entries, kept))
        result.append(replace(entry, line=line, loaded=loaded))
    return result


def before_first_question(lesson: Sequence[Entry]) -> int:
    """These set the scene. The comments directly above the question may already tell its answer."""
    length = 0
    for place, entry in enumerate(lesson, 1):
        if any(inner.is_question for inner in flattened([entry])):
            break
        if not _is_comment(entry):
            length = place
    return length


def opening_paragraph(lesson: Sequence[Entry]) -> int:
    """Later comments describe the tables in words, such as "most" or "as likely", which a variant makes untrue."""
    end = next(place for place, entry in enumerate(lesson) if _is_comment(entry))
    while end < len(lesson) and _is_comment(lesson[end]):
        end += 1
    return min(end, before_first_question(lesson))


def _is_lesson(entries: Sequence[Entry]) -> bool:
    comments = (entry.line.lstrip("# ") for entry in entries if _is_comment(entry))
    return next(comments, "").startswith(LESSON_HEADING)


def _is_comment(entry: Entry) -> bool:
    return entry.line.lstrip().startswith("#")


def _without_comment(line: str) -> str:
    return line[: next((token.start for token in tokenize(line) if token.kind == "comment"), None)]
