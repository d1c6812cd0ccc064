"""The other question that a mistake answers: the typed one, with one sign, function or time changed."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from probtui.core.base.errors import ProbError, Span
from probtui.core.tutor.mistakes.mistake import LEAST_DIGITS
from probtui.sessions.language.constants import called_function, is_constant, whole
from probtui.sessions.language.syntax import Node

_MOST_PLACES = 4  # in one question, at which a mistake is tried; each costs the whole question again
_SIGN = re.compile(r"[^\s()]+")  # between the two sides of a comparison, where there may be brackets too
_IN_WORDS = {">=": "at least", ">": "more than", "<=": "at most", "<": "less than", "=": "exactly"}
_OTHER_BOUNDARY = {">=": ">", ">": ">=", "<=": "<", "<": "<="}
_MIRRORED = {">=": "<=", ">": "<", "<=": ">=", "<": ">", "=": "="}

Change = tuple[Span, str]  # a part of the question, and what takes its place
_Miscount = tuple[str, str, str]  # the mistake's name, its sentence, and what it counts in the place of a node


class Rewording(NamedTuple):
    name: str  # of the mistake
    said: str
    question: str
    edits: Sequence[str] = ()  # the lines that first make the model wrong
    digits: int = LEAST_DIGITS


class Wording:
    """A question's text, and the parts of it that may be misread."""

    def __init__(self, text: str, parts: Sequence[Node]) -> None:
        self.text = text
        self.nodes = [node for part in parts for node in part.descendants()]  # in the order typed

    def _changed(self, *changes: Change) -> str:
        text = self.text
        for (start, end), new in sorted(changes, reverse=True):
            text = text[:start] + new + text[end:]
        return text

    # Comparisons

    def _comparisons(self, signs: Sequence[str]) -> list[Node]:
        found = [node for node in self.nodes if node.kind in signs]
        return [node for node in found if node.kind != "=" or is_constant(node.parts[1])][:_MOST_PLACES]

    def _with_sign(self, comparison: Node, sign: str) -> Change:
        left, right = comparison.parts
        start, end = left.span[1], right.span[0]
        return (start, end), _SIGN.sub(sign, self.text[start:end], count=1)

    def _misread(self, name: str, comparison: Node, sign: str, reason: str = "") -> Rewording:
        """In `3 < X` it is X that is more than 3."""
        left, right = comparison.parts
        asked, taken, bound = comparison.kind, sign, right.text
        if is_constant(left):
            asked, taken, bound = _MIRRORED[asked], _MIRRORED[taken], left.text
        said = f'That is for "{_IN_WORDS[taken]} {bound}", and the question has "{_IN_WORDS[asked]} {bound}"{reason}.'
        return Rewording(name, said, self._changed(self._with_sign(comparison, sign)))

    def boundaries(self) -> Iterator[Rewording]:
        comparisons = self._comparisons(list(_OTHER_BOUNDARY))
        for node in comparisons:
            reason = ", which takes in that value" if "=" in node.kind else ", which leaves that value out"
            yield self._misread("boundary", node, _OTHER_BOUNDARY[node.kind], reason)
        if len(comparisons) > 1:
            changes = [self._with_sign(node, _OTHER_BOUNDARY[node.kind]) for node in comparisons]
            said = "That has each boundary wrong: ≤ and ≥ take in the value at the boundary, and < and > leave it out."
            yield Rewording("boundary", said, self._changed(*changes))
        for node in [node for node in self.nodes if node.kind == "in"][:_MOST_PLACES]:
            with suppress(ProbError):
                yield from self._shortened(node.parts[1])

    def _shortened(self, span: Node) -> Iterator[Rewording]:
        if span.kind != "range" or len(span.parts) == 1:
            return
        low, high = (whole(bound, "a bound") for bound in span.parts)
        for first, last, lost in ((low + 1, high, low), (low, high - 1, high), (low + 1, high - 1, "both ends")):
            said = f"That leaves out {lost}. The range {span.text} takes in both its ends."
            yield Rewording("boundary", said, self._changed((span.span, f"{first}..{last}")))

    def other_comparisons(self) -> Iterator[Rewording]:
        for node in self._comparisons(list(_OTHER_BOUNDARY)):
            yield self._misread("one-value-only", node, "=", ": add up every value that it covers")
            yield self._misread("wrong-tail", node, _MIRRORED[node.kind])
        for node in self._comparisons(["="]):
            for sign in (">=", "<="):
                yield self._misread("tail-for-one-value", node, sign)

    # Counting

    def countings(self) -> Iterator[Rewording]:
        """Each kind of mistake is made everywhere, and then in each place alone."""
        miscounts: dict[tuple[str, str], list[Change]] = {}
        for node in self.nodes:
            with suppress(ProbError):  # its arguments may be no whole numbers
                for name, said, new in _miscounts(node, is_factor=self._is_factor(node)):
                    miscounts.setdefault((name, said), []).append((node.span, f"({new})"))
        for (name, said), changes in miscounts.items():
            yield Rewording(name, said, self._changed(*changes))
            for change in changes[:_MOST_PLACES] if len(changes) > 1 else ():
                yield Rewording(name, said, self._changed(change))

    def _is_factor(self, node: Node) -> bool:
        """Of a product that also has a power, as the binomial formula does."""
        products = (other.parts for other in self.nodes if other.kind == "product" and node in other.parts)
        return any(part.kind == "power" for parts in products for part in parts)

    # Time

    def steps(self, typed: Node | None = None) -> Iterator[Rewording]:
        """`typed` is the number of steps. Without it, it is the first time that the question names."""
        times = (node.parts[1] for node in self.nodes if node.kind == "index" and node.parts[0].text != "E")
        count = typed or next(times, None)
        if count is None or not count.text.isdecimal():
            return
        for wrong, how in ((int(count.text) - 1, "few"), (int(count.text) + 1, "many")):
            said = f"That takes one step too {how}: it is the answer for {wrong} in place of {count.text}."
            yield Rewording("step-miscounted", said, self._changed((count.span, str(wrong))))


def _miscounts(node: Node, is_factor: bool) -> Iterator[_Miscount]:
    function = called_function(node)
    yield from _missed_matches(node)
    if node.kind == "power" and all(part.kind == "number" for part in node.parts):
        things, places = (whole(part, "a count", 2) for part in node.parts)
        if places <= things and not set("()") & set(node.text):  # a bracket may close outside the node
            said = "That lets nothing be used twice. Here a thing may be used again."
            yield "without-replacement", said, f"perm({things}, {places})"
    if function is None or function.name not in ("C", "perm", "multinomial"):
        return
    counts = [whole(argument, "a count") for argument in node.parts[1:]]
    in_order = "That counts every order of the same things apart. Here their order does not matter."
    if function.name == "multinomial":
        yield "ordered-for-unordered", in_order, f"factorial({sum(counts)})"
        return
    n, k = counts
    if function.name == "C":
        if is_factor:
            yield "forgotten-coefficient", "That leaves out the binomial coefficient, which counts the orders.", "1"
        yield "ordered-for-unordered", in_order, f"perm({n}, {k})"
    else:
        said = "That counts only which things are chosen. Here their order matters too."
        yield "unordered-for-ordered", said, f"C({n}, {k})"
    yield "with-replacement", "That lets a thing be used again. Here each is used at most once.", f"{n}^{k}"


def _missed_matches(node: Node) -> Iterator[_Miscount]:
    """In the place of perm(n, k) / n^k, the probability that k choices among n things all differ."""
    if node.kind != "product" or [part.kind for part in node.parts] != ["call", "/"]:
        return
    top, bottom = node.parts[0], node.parts[1].parts[0]
    function = called_function(top)
    if function is None or function.name != "perm":
        return
    n, k = (whole(argument, "a count", 1) for argument in top.parts[1:])
    if bottom.kind == "power" and [whole(part, "a count") for part in bottom.parts] == [n, k]:
        said = f"That adds 1/{n} for each pair, and so counts more than once any case in which several pairs match."
        yield "double-counted", said, f"1 - C({k}, 2) / {n}"
        said = "That counts only the matches with one given choice. Any two of them may match."
        yield "one-match-only", said, f"(1 - 1/{n})^{k - 1}"
        said = "That counts only the matches with one value that is fixed beforehand. Any two of them may match."
        yield "one-match-only", said, f"(1 - 1/{n})^{k}"
