"""A saved session as a lesson: each line is a beat, with the comments before it as its narration."""

from pathlib import Path
from typing import NamedTuple

from probtui.core.document.figures import Grid, Marked
from probtui.sessions import examples
from probtui.sessions.session import Session
from probtui.sessions.storage.replay import replayed
from probtui.sessions.storage.script import Script
from probtui.sessions.views.result import Result
from probtui.tui.app.panes.narration import Telling
from probtui.tui.app.panes.transcript import Entry
from probtui.tui.app.reply import Reply


class Beat(NamedTuple):
    telling: Telling
    reply: Reply
    entries: list[Entry]  # for the console
    session: Session  # just after the line


class Lesson:
    """Its lines run one at a time as they are reached, in a copy of the session, so that going back is free."""

    def __init__(self, session: Session, path: Path, script: Script) -> None:
        self.beats: list[Beat] = []
        self._session = session.fork()
        self._session.on_entry = None
        self._session.cursor = None
        self._lines = replayed(self._session, script, path)
        self._title = path.name
        texts = [line.text.strip() for line in script.lines if line.text.strip()]
        self.count = len([text for text in texts if not text.startswith("#")])
        if not texts or texts[-1].startswith("#"):  # closing words are a beat of their own
            self.count += 1

    def beat(self, number: int, room: int) -> Beat:
        """They count from 1. On a worker, since a line may take a while."""
        if not self.beats and self._session.entries:
            self._session.run("new")
        while len(self.beats) < number:
            self._read_beat(room)
        return self.beats[number - 1]

    def _read_beat(self, room: int) -> None:
        comments: list[str] = []
        for line in self._lines:
            if not line.result.is_blank:
                reply = Reply.of(self._session, line.result, room, walking=False)
                entries = [reply.entry] if reply.entry else []
                if line.differences:
                    heading = Marked("This differs from the recorded answer.", "bad")
                    entries.append(Entry([heading, Grid(["recorded", "now"], line.differences)]))
                self._add_beat(comments, reply, entries)
                return
            comment = line.line.text.strip().lstrip("#").strip()
            if not self.beats and comment.startswith(examples.LESSON_HEADING):
                self._title = examples.lesson_title(comment).removesuffix(".")
            elif comment:
                comments.append(comment)
        self._add_beat(comments, Reply(Result(is_blank=True), self._session.state), [])

    def _add_beat(self, comments: list[str], reply: Reply, entries: list[Entry]) -> None:
        text = " ".join(comments)
        if not text and self.beats:
            text = self.beats[-1].telling.text
        telling = Telling(self._title, text, bool(comments), len(self.beats) + 1, self.count)
        self.beats.append(Beat(telling, reply, entries, self._session.fork()))
