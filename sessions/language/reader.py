"""Reading a line's tokens one at a time: single signs, names being declared, and paths."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import NUMERAL
from probtui.sessions.language.syntax import Node, Output
from probtui.sessions.language.tokens import Token, plain, tokenize

_QUOTED_CHARACTERS = 40  # of an unexpected token, in a message


class TokenReader:
    def __init__(self, line: str) -> None:
        limits.LINE.check(len(line))
        self.line = line
        self._plain = plain(line)
        self.tokens = [token for token in tokenize(line) if token.kind != "comment"]
        end = self.tokens[-1].end if self.tokens else 0
        self.tokens.append(Token("end", "", "", end, end + 1))
        self.position = 0
        self.names_output = False  # whether the line names a file to write

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    @property
    def at_end(self) -> bool:
        return self.next.kind == "end"

    def ahead(self, distance: int = 1) -> Token:
        return self.tokens[min(self.position + distance, len(self.tokens) - 1)]

    def touches(self, distance: int = 0) -> bool:
        """Whether the token so far ahead follows the one before it with no space between."""
        return self.ahead(distance - 1).end == self.ahead(distance).start

    def advance(self) -> Token:
        token = self.next
        if token.kind != "end":
            self.position += 1
        return token

    def at(self, *signs: str) -> bool:
        """Whether the next token is one of these symbols or words."""
        token = self.tokens[self.position]
        return token.sign in signs or (token.kind == "word" and token.text.lower() in signs)

    def accept(self, *signs: str) -> bool:
        """Take the next token if it is one of these symbols or words."""
        found = self.at(*signs)
        if found:
            self.position += 1
        return found

    def expect(self, sign: str, hint: str | None = None) -> None:
        if not self.accept(sign):
            raise self.unexpected(f"`{sign}`", hint)

    def tilde(self) -> int | None:
        """The place of a `~` that follows a name, and so means "is distributed as". Elsewhere it means "not"."""
        for place in range(self.position + 1, len(self.tokens)):
            before = self.tokens[place - 1]
            ends_name = before.sign == "]" or (before.kind in ("word", "string", "number") and not before.sign)
            if self.tokens[place].sign == "not" and self.tokens[place].text in ("~", "∼") and ends_name:
                return place
            if self.tokens[place].sign == "(":
                break
        return None

    def edge_signs(self) -> list[tuple[int, int]]:
        """The span of each `--`, or of the long dash on slides. With a bracket, the line is arithmetic."""
        tokens, spans = self.tokens[self.position :], []
        for token, after in pairwise(tokens):
            if token.sign == after.sign == "-" and token.end == after.start:
                spans.append((token.start, after.end))
            elif token.sign == "-" and self.line[token.start] == "—":
                spans.append((token.start, token.end))
        return [] if any(token.sign == "(" for token in tokens) else spans

    def skip_rest(self) -> None:
        self.position = len(self.tokens) - 1

    def finish(self) -> None:
        if self._plain.startswith(("<->", "↔"), self.next.start):
            raise self.unexpected("an arrow with one head", "for a hidden common cause: `U -> A, B`, then `hidden U`")
        if not self.at_end:
            raise self.unexpected("the end of the line")

    def unexpected(self, wanted: str, hint: str | None = None) -> ProbError:
        token = self.next
        span = (token.start, token.end)
        if token.kind == "unclosed":
            return ProbError("this quote is never closed", 'end the name with "', span)
        if not hint and token.kind == "symbol" and self.touches() and token.sign not in "(),|=<>":
            hint = 'a name with punctuation in it needs "quotes"'
        typed = self.line[token.start : token.end][:_QUOTED_CHARACTERS]
        found = "the line ends" if self.at_end else f"found `{typed}`"
        return ProbError(f"expected {wanted}, but {found}", hint or "`help` shows examples", span)

    def node(self, kind: str, start: int, *parts: Node) -> Node:
        """A node for the text from `start` to the last token taken."""
        end = self.tokens[self.position - 1].end
        return Node(kind, self._plain[start:end], (start, end), parts)

    def typed_since(self, start: int) -> str:
        """The line from `start` to the last token taken, with its quotes and its own spellings of signs."""
        return self.line[start : self.ahead(-1).end]

    def _split_next(self, pieces: Sequence[str]) -> None:
        """The next token, a word such as `2pq`, becomes these numbers and words."""
        tokens, start = [], self.next.start
        for text in pieces:
            kind = "number" if re.fullmatch(NUMERAL, text) else "word"
            tokens.append(Token(kind, text, "", start, start + len(text)))
            start += len(text)
        self.tokens[self.position : self.position + 1] = tokens

    def label(self, what: str, stops: Collection[str] = (",",)) -> Node:
        """A name being declared: quoted, or else everything up to the next stop."""
        first = self.next
        if first.kind == "string":
            return Node("string", self.advance().text, (first.start, first.end))
        while self.next.kind not in ("end", "string", "unclosed") and self.next.sign not in stops:
            self.advance()
        if self.next is first:
            raise self.unexpected(what)
        node = self.node("name", first.start)
        return node._replace(text=" ".join(node.text.split()))

    def word(self, what: str) -> Node:
        """Quoted, or else everything up to the next space."""
        first = self.next
        if first.kind in ("end", "unclosed"):
            raise self.unexpected(what)
        last = self.advance()
        if first.kind == "string":
            return Node("string", first.text, (first.start, first.end))
        while self.touches() and not self.at_end:
            last = self.advance()
        return Node("name", self.line[first.start : last.end], (first.start, last.end))

    def output(self, flags: Collection[str] = ()) -> Output:
        """A file to write, with the words that may follow it."""
        self.names_output = True
        allowed = ("overwrite", *flags)
        node = self.path(stops=allowed)
        words = set()
        while self.at(*allowed):
            words.add(self.advance().text.lower())
        return Output(node, frozenset(words))

    def destination(self) -> Output | None:
        """For a line that may end in `to FILE`."""
        return self.output() if self.accept("to") else None

    def path(self, stops: Collection[str] = ()) -> Node:
        """A file's name. Unquoted, it may hold spaces: it ends before an option or one of the stop words."""
        first = last = self.word("a file's name")
        while first.kind == "name" and not self.at_end and not self.at(*stops) and self.ahead().sign != "=":
            last = self.word("a file's name")
        start, end = first.span[0], last.span[1]
        return first if last is first else Node("name", self.line[start:end], (start, end))
