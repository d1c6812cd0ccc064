"""XMLBIF 0.2 and 0.3, as Weka, AIspace, SamIam, JavaBayes and aGrUM write it."""

from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from xml.etree.ElementTree import Element

from probtui.core.base.errors import ProbError
from probtui.core.formats.networks.diagrams import add_decision, utility_table
from probtui.core.formats.networks.labelled_rows import DEFAULT, WHOLE, EntryError, Label, rows_in_order
from probtui.core.formats.networks.labels import spellings
from probtui.core.formats.networks.markup import (
    SINGLY_SPACED,
    check_attributes,
    check_children,
    line_of,
    parse_xml,
    properties_of,
    texts,
)
from probtui.core.formats.networks.network_builder import NetworkBuilder, unsupported
from probtui.core.formats.networks.network_file import NetworkFile
from probtui.core.formats.networks.node_kinds import NodeKind, node_kind
from probtui.core.formats.networks.properties import check_properties, declare_with_properties, label_properties
from probtui.core.formats.networks.table_numerals import probability_table, split_numerals
from probtui.core.formats.networks.vocabulary import Vocabulary
from probtui.core.formats.networks.writing import all_numerals, payoff_numerals, require_kinds
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.decision_nodes import Decision, Utility
from probtui.core.probability.variable import Variable

_MODEL_TAGS = ("network", "variable", "definition", "probability", "outcome", "given", "table", "entry", "default")
_FILE = Vocabulary(once=("network",), harmless=("property",), misplaced=_MODEL_TAGS)
_NETWORK = Vocabulary(
    repeatable=("variable", "definition", "probability"), harmless=("name", "property"), misplaced=_MODEL_TAGS
)
_VARIABLE = Vocabulary(
    once=("name", "type", "obs", "observed"), repeatable=("outcome", "value", "property"), misplaced=_MODEL_TAGS
)
_VARIABLE_ATTRIBUTES = Vocabulary(once=("type",))
_DEFINITION = Vocabulary(once=("for", "table"), repeatable=("given",), harmless=("property",), misplaced=_MODEL_TAGS)
_PROBABILITY = _DEFINITION._replace(once=("for", "table", "default"), repeatable=("given", "entry"))
_ROW = Vocabulary(once=("table",), repeatable=("value",), misplaced=_MODEL_TAGS)
_KINDS: dict[str, NodeKind] = {"nature": "chance", "chance": "chance", "decision": "decision", "utility": "utility"}


def read(path: Path, text: str) -> NetworkFile:
    root = parse_xml(path, text)
    with NetworkBuilder.of_lines(path) as builder:
        network = _network(builder, root)
        for variable in network.findall("variable"):
            builder.place = line_of(variable)
            _variable(builder, variable)
        for element in network:
            if element.tag in ("definition", "probability"):
                builder.place = line_of(element)
                _table(builder, element, root.get("version", "").strip())
        for name, declared in builder.variables.items():
            if builder.kind(name) == "decision" and declared.name not in builder.tables:
                add_decision(builder, [declared])  # aGrUM defines only those that have parents
        return builder.finish()


def write(network: BayesNet) -> Iterator[str]:
    require_kinds(network, "XMLBIF", _KINDS.values())
    written = spellings(network, plain_name=SINGLY_SPACED, plain_state=SINGLY_SPACED)
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<BIF VERSION="0.3">\n<NETWORK>\n<NAME>network</NAME>'
    for variable in network.variables:
        name, states = written[variable.name]
        kind = node_kind(network[variable.name])
        yield f'<VARIABLE TYPE="{"nature" if kind == "chance" else kind}">'
        yield _line("NAME", name)
        for state in states:  # pyAgrum needs one even for a utility
            yield _line("OUTCOME", state)
        for text in label_properties(variable, written[variable.name]):
            yield _line("PROPERTY", text)
        yield "</VARIABLE>"
    for table in network:
        yield "<DEFINITION>"
        yield _line("FOR", written[table.name].name)
        for parent in table.parents:
            yield _line("GIVEN", written[parent.name].name)
        if isinstance(table, Utility):
            yield _line("TABLE", " ".join(payoff_numerals(table)))
        elif not isinstance(table, Decision):
            yield _line("TABLE", all_numerals(table))
        yield "</DEFINITION>"
    yield "</NETWORK>\n</BIF>"


def _line(tag: str, text: str) -> str:
    return f"  <{tag}>{escape(text, quote=False)}</{tag}>"


def _network(builder: NetworkBuilder, root: Element) -> Element:
    network = root.find("network")
    if network is None:  # a file typed by hand may leave out <BIF> or <NETWORK>
        network = root
    else:
        check_children(builder, root, "the file", _FILE)
    builder.place = line_of(network)
    check_children(builder, network, "the network", _NETWORK)
    check_properties("the network", properties_of(network))
    return network


def _variable(builder: NetworkBuilder, element: Element) -> None:
    name = "".join(texts(element, "name")[:1])
    kind = _kind(name, element)
    check_attributes(builder, element, name or "a variable", _VARIABLE_ATTRIBUTES)
    check_children(builder, element, name or "a variable", _VARIABLE)
    states = texts(element, "outcome", "value")
    declare_with_properties(builder, name, states, properties_of(element), kind)
    for state in texts(element, "obs", "observed"):
        builder.observe(name, [builder.state(name, state)])


def _kind(name: str, element: Element) -> NodeKind:
    """An attribute may give it, or an element, which may also say only that the variable is discrete."""
    types = {word.lower() for word in (element.get("type", "discrete"), *texts(element, "type"))} - {"discrete"}
    if unknown := types.difference(_KINDS):
        raise unsupported(name, min(unknown))
    kinds = {_KINDS[word] for word in types}
    if len(kinds) > 1:
        raise ProbError(f"{name} has two types", "keep one of them")
    return kinds.pop() if kinds else "chance"


def _table(builder: NetworkBuilder, element: Element, version: str) -> None:
    """The child varies fastest in version 0.3's <DEFINITION>, and slowest in the older <PROBABILITY>."""
    is_old = element.tag == "probability"
    child, parents = "".join(texts(element, "for")[:1]), texts(element, "given")
    owner = f"the table of {child}" if child else "a table"
    check_children(builder, element, owner, _PROBABILITY if is_old else _DEFINITION)
    check_properties(owner, properties_of(element))
    if not child:
        raise ProbError("this table has no <FOR>", "name its variable: <FOR>Rain</FOR>")
    if parents and version and is_old != (version in ("0.1", "0.2")):
        raise ProbError(
            f"the order of {owner} is unknown, since XMLBIF {version} has no <{element.tag.upper()}>",
            "version 0.3 has <DEFINITION>, where the child varies fastest; 0.2 has <PROBABILITY>, where it is slowest",
        )
    family = builder.family(child, parents)
    if is_old:
        rows = _old_rows(builder, element, [builder.as_written[name] for name in (*parents, child)])
    else:
        rows = ["".join(texts(element, "table"))]
    if builder.kind(child) == "decision":
        add_decision(builder, family, split_numerals(" ".join(rows)))
    elif builder.kind(child) == "utility":
        builder.add(utility_table(family, split_numerals(" ".join(rows))))
    else:
        builder.add(probability_table(family, rows))


def _old_rows(builder: NetworkBuilder, element: Element, family: Sequence[Variable]) -> list[str]:
    numbers = texts(element, "table")
    labels: list[Label] = [WHOLE for _ in numbers]
    lines = [line_of(element) for _ in numbers]
    for row in element:
        if row.tag not in ("entry", "default"):
            continue
        builder.place = line_of(row)
        check_children(builder, row, f"a row of {family[-1].name}", _ROW)
        labels.append(tuple(texts(row, "value")) if row.tag == "entry" else DEFAULT)
        numbers.append("".join(texts(row, "table")))
        lines.append(line_of(row))
    builder.place = line_of(element)
    try:
        return rows_in_order(family, labels, numbers)
    except EntryError as error:
        builder.place = lines[error.position]
        raise
