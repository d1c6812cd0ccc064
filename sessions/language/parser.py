"""The parts of a command's line: its subjects, its options and the values of parameters."""

import keyword
from collections.abc import Collection

from probtui.core.base.errors import ProbError, did_you_mean
from probtui.core.base.words import listed
from probtui.sessions.language.grammar import Grammar
from probtui.sessions.language.syntax import Node, Setting


class Parser(Grammar):
    def __init__(self, line: str, parameters: Collection[str] = ()) -> None:
        super().__init__(line, parameters)
        self._options_seen: set[str] = set()
        self.values_at = self._take_values() if "at" in line else []

    def _take_values(self) -> list[Setting]:
        """`at p=0.01` may follow any question. It is taken out here, so that no command has to know of it."""
        places = (place for place, token in enumerate(self.tokens) if token.text == "at" and self._opens_values(place))
        start = next(places, None)
        if start is None:
            return []
        self.position = start + 1
        settings = self.settings()
        for name, _ in settings:
            if name.text not in self._parameters:
                hint = did_you_mean(name.text, self._parameters) or f"`param {name.text}` declares it"
                raise name.error(f"no parameter is called {name.text}", hint)
        del self.tokens[start : self.position]
        self.position = 0
        return settings

    def settings(self) -> list[Setting]:
        """`p = 0.01, q = 1/2`."""
        found: dict[str, Setting] = {}
        while not found or self.accept(",") or (self.next.text in self._parameters and self.ahead().sign == "="):
            name = self.parameter_name()
            if name.text in found:
                raise name.error(f"{name.text} is given twice", "keep one of its values")
            self.expect("=", f"as in {name.text} = 0.01")
            with self._within(in_list=True, endings=self._parameters):
                found[name.text] = Setting(name, self._sum())
        return list(found.values())

    def parameter_name(self) -> Node:
        node = self.label("a parameter's name", stops=(",", "="))
        if not node.text.isidentifier() or keyword.iskeyword(node.text):
            hint = "use one word of letters and digits, such as p or theta"
            if node.text == "lambda":
                hint = "Python reserves that word, so that formulas could not be read back: use λ or lam"
            raise node.error(f"{node.text} cannot name a parameter", hint)
        return node

    def part(self, start: int, end: int) -> "Parser":
        """For a stretch of the line, as if it were a line of its own. Its places are still those of the whole."""
        return self.respelled(start, self.line[start:end])

    def respelled(self, start: int, text: str) -> "Parser":
        """For a text that stands in place of the line's own from `start` on."""
        return Parser(" " * start + text, self._parameters)

    def options(self, allowed: Collection[str], stops: Collection[str] = ()) -> dict[str, Node]:
        """Any number of `name=value`. `stops` are bare words that may follow a value."""
        found = {}
        while self.next.kind == "word" and self.ahead().sign == "=":
            token = self.advance()
            name, span = token.text.lower(), (token.start, token.end)
            if name not in allowed:
                known = f"the options here are {listed(allowed)}" if allowed else "there are none here"
                raise ProbError(f"no option is called {token.text}", did_you_mean(token.text, allowed) or known, span)
            if name in self._options_seen:
                raise ProbError(f"{name}= is given twice", "keep one of them", span)
            self._options_seen.add(name)
            self.advance()
            with self._within(endings=("to", *allowed, *stops)):
                found[name] = self._sum()
            self.accept(",")
        return found

    def independence(self) -> tuple[list[list[Node]], list[Node]]:
        """The sides and the conditions of `A ⊥ B | C`. Some books put it all in brackets, or write ⊥⊥."""
        signs = [token.sign for token in self.tokens[:-1]]
        before = signs[: signs.index("⊥")] if "⊥" in signs else signs
        is_bracketed = signs[-1] == ")" and before.count("(") > before.count(")") and self.accept("(")
        sides = [self.events()]
        while len(sides) == 1 or self.at("⊥"):
            self.expect("⊥")
            self.accept("⊥")
            sides.append(self.events())
        given = self.evidence()
        if is_bracketed:
            self.expect(")")
        return sides, given

    def subjects(self, options: Collection[str]) -> list[Node]:
        """The names or queries, if any, that stand before a bar or one of these options."""
        at_option = self.at(*options) and self.ahead().sign == "="
        if self.at_end or self.at("|", "given") or at_option:
            return []
        with self._within(endings=options):
            return self.events()
