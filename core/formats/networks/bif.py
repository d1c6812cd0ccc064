"""The Bayesian Interchange Format, in the dialects of bnlearn, JavaBayes and aGrUM."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

from probtui.core.base.errors import ProbError
from probtui.core.formats.networks import writing
from probtui.core.formats.networks.blocks import C_COMMENTS, Masked, start_of_rest
from probtui.core.formats.networks.labelled_rows import EntryError, Label, rows_in_order
from probtui.core.formats.networks.labels import IDENTIFIER_OR_INTEGER, spellings
from probtui.core.formats.networks.network_builder import NetworkBuilder, unsupported
from probtui.core.formats.networks.network_file import NetworkFile
from probtui.core.formats.networks.properties import check_properties, declare_with_properties, label_properties
from probtui.core.formats.networks.table_numerals import probability_table
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.variable import Variable

_KEYWORDS = ("network", "variable", "probability", "property", "type", "discrete", "table", "default")
_BLOCK = re.compile(
    r"""\s* (?P<keyword>network|variable|probability)\b (?P<head>[^{}]*)
        \{ (?P<body> [^{}]*+ (?: \{ [^{}]*+ \} [^{}]*+ )? ) \} [\s;]*""",
    re.IGNORECASE | re.VERBOSE,
)
_TYPE = re.compile(
    r"[\s;]*+type\s+(?P<kind>\w+)\s*(?:\[\s*(?P<size>\d{1,9})\s*\]\s*\{(?P<states>[^}]*)\})?[\s;]*", re.IGNORECASE
)
# A property ends before a line that starts another statement, lest a lost `;` should hide that one.
_PROPERTY = re.compile(
    r"(?:^|(?<=[;}]))\s*+property\b((?:[^;\n]++|\n(?![ \t]*+(?:\(|(?:property|type|table|default)\b)))*+)(?:;|\Z)",
    re.IGNORECASE,
)
# `(label) numbers;`, or a keyword in place of the label. Failing that, all the rest, so that nothing is passed over.
_ENTRY = re.compile(r"\s*+(?:(\([^)]*+\)|table\b|default\b)([^;()]*+);|(.+))", re.IGNORECASE | re.DOTALL)


def read(path: Path, text: str) -> NetworkFile:
    return _Reader(path, text).read()


def write(network: BayesNet) -> Iterator[str]:
    writing.require_kinds(network, "BIF", ["chance"])
    written = spellings(network, _KEYWORDS, plain_state=IDENTIFIER_OR_INTEGER)
    yield "network unknown {\n}"
    for variable in network.variables:
        name, states = written[variable.name]
        yield f"variable {name} {{"
        yield f"  type discrete [ {len(states)} ] {{ {', '.join(states)} }};"
        for text in label_properties(variable, written[variable.name]):
            yield f"  property {text};"
        yield "}"
    for table in network:
        *parents, child = [written[name] for name in table.scope]
        rows = [", ".join(row) for row in writing.numerals(table)]
        if parents:
            yield f"probability ( {child.name} | {', '.join(parent.name for parent in parents)} ) {{"
            for label, row in zip(product(*[parent.states for parent in parents]), rows):
                yield f"  ({', '.join(label)}) {row};"
        else:
            yield f"probability ( {child.name} ) {{"
            yield f"  table {rows[0]};"
        yield "}"


class _Reader:
    def __init__(self, path: Path, text: str) -> None:
        self.masked = Masked(text, C_COMMENTS)
        self.builder = NetworkBuilder.of_text(path, self.masked.text)
        self._labels: dict[int, dict[str, Label]] = {}  # those met so far, by the number of parents

    def read(self) -> NetworkFile:
        with self.builder as builder:
            tables = []
            networks = 0
            for block in self._blocks():
                builder.place = block.start("keyword")
                keyword = block["keyword"].lower()
                if keyword == "variable":
                    self._variable(block)
                elif keyword == "probability":
                    tables.append(block)  # it may name variables that are still to come
                else:
                    networks += 1
                    self._network(block, networks)
            for block in tables:
                builder.place = block.start("keyword")
                try:
                    self._table(block)
                except ProbError as error:
                    builder.postpone(error)
            return builder.finish()

    def _blocks(self) -> Iterator[re.Match[str]]:
        text = self.masked.text
        position, end = 0, len(text.rstrip())
        while position < end:
            block = _BLOCK.match(text, position)
            if not block:
                self.builder.place = start_of_rest(text, position)
                found = self.masked.excerpt(text[position:])
                raise ProbError(
                    f"expected a whole network, variable or probability block at: {found}", "check its braces"
                )
            yield block
            position = block.end()

    def _network(self, block: re.Match[str], number: int) -> None:
        if number > 1:
            raise ProbError("the file has a second network", "give each network a file of its own")
        body, properties = self._without_properties(block["body"])
        check_properties("the network", properties)
        self._require_end(block, body, 0, "the network block")

    def _variable(self, block: re.Match[str]) -> None:
        name = " ".join(self._names(block["head"]))
        body, properties = self._without_properties(block["body"])
        declaration = _TYPE.match(body)
        if declaration and declaration["kind"].lower() != "discrete":
            raise unsupported(name, declaration["kind"])
        if not declaration:
            self._require_end(block, body, 0, name)
        if not declaration or not declaration["size"]:
            raise ProbError(f"{name} has no states", "write: type discrete [ 2 ] { yes, no };")
        self._require_end(block, body, declaration.end(), name)
        size = int(declaration["size"])
        states = self._names(declaration["states"], size)
        if len(states) != size:
            raise ProbError(
                f"{name} should have {size} states, but lists {len(states)}",
                "quote a label that holds a comma or a space",
            )
        declare_with_properties(self.builder, name, states, properties)

    def _table(self, block: re.Match[str]) -> None:
        child, parents = self._child_and_parents(block["head"])
        family = self.builder.family(child, parents)
        written = [self.builder.as_written[name] for name in (*parents, child)]
        body, properties = self._without_properties(block["body"])
        if properties:
            check_properties(f"the table of {child}", properties)
        self.builder.add(probability_table(family, self._rows(written, body.rstrip(), block.start("body"))))

    def _child_and_parents(self, head: str) -> tuple[str, list[str]]:
        """From `(child | parent, parent)`, or from JavaBayes' `(child parent parent)`."""
        before, bar, after = head.strip().strip("()").partition("|")
        names = self._names(before)
        if not names or (bar and len(names) > 1):
            raise ProbError("a table must be of one variable, given its parents", "write: probability ( C | A, B )")
        return names[0], names[1:] + self._names(after)

    def _rows(self, family: Sequence[Variable], body: str, offset: int) -> list[str]:
        """The body starts at this offset in the file. An entry's place is looked for only if it has a fault."""
        if not body:
            return rows_in_order(family, [], [])
        heads, numbers, unread = zip(*_ENTRY.findall(body))
        if any(unread):
            self.builder.place = offset + len(body) - len(unread[-1])
            raise ProbError(
                f"cannot read this row of {family[-1].name}: {self.masked.excerpt(unread[-1])}",
                "a row is (state, state) 0.2, 0.8;",
            )
        try:
            return rows_in_order(family, self._labels_of(heads, len(family) - 1), numbers)
        except EntryError as error:
            self.builder.place = offset + list(_ENTRY.finditer(body))[error.position].end(1)
            raise

    def _labels_of(self, heads: Sequence[str], parent_count: int) -> list[Label]:
        """Tables repeat one another's labels, so each is read once."""
        known = self._labels.setdefault(parent_count, {})
        for head in set(heads).difference(known):
            known[head] = tuple(self._names(head[1:-1], parent_count)) if head[0] == "(" else head.lower()
        return list(map(known.__getitem__, heads))

    def _names(self, text: str, expected: int = 0) -> list[str]:
        """Names apart by commas or spaces; by commas alone if only that gives as many as expected."""
        words = text.replace(",", " ").split()
        if expected and len(words) != expected:
            between_commas = list(filter(None, map(str.strip, text.split(","))))
            if len(between_commas) == expected:
                words = between_commas
        return self.masked.unmasked(words)

    def _without_properties(self, body: str) -> tuple[str, list[str]]:
        """The body with spaces in place of its properties, so that places stay the same; and their texts."""
        if "property" not in body.lower():
            return body, []
        texts = [" ".join(self.masked.unmasked(text.split())) for text in _PROPERTY.findall(body)]
        return _PROPERTY.sub(lambda match: " " * len(match[0]), body), texts

    def _require_end(self, block: re.Match[str], body: str, position: int, owner: str) -> None:
        rest = body[position:]
        if rest.replace(";", "").strip():
            self.builder.place = block.start("body") + start_of_rest(body, position)
            raise ProbError(
                f"cannot read this in {owner}: {self.masked.excerpt(rest)}",
                "check its spelling and its `;`; a remark starts with `property` or //",
            )
