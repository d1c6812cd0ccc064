"""The free-text properties of BIF and XMLBIF, in which JavaBayes saves findings."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

from probtui.core.base.errors import ProbError
from probtui.core.formats.networks.labels import encoded_label_attributes, labelled
from probtui.core.formats.networks.network_builder import NetworkBuilder
from probtui.core.formats.networks.node_kinds import NodeKind
from probtui.core.formats.networks.vocabulary import suggests_finding, unreadable_finding
from probtui.core.probability.names import matching
from probtui.core.probability.variable import Variable

_PROPERTY = re.compile(r"\W*([\w-]*)\s*[=:]?(.*)", re.DOTALL)
_NUMBERS = re.compile(r"[\d\s.,()<>]+")


def declare_with_properties(
    builder: NetworkBuilder, name: str, states: Sequence[str], texts: Iterable[str], kind: NodeKind = "chance"
) -> None:
    """Declare a variable, with the labels and the finding that its properties hold."""
    properties = list(map(_key_and_value, texts))
    with_labels = None
    if properties:
        with_labels = labelled(Variable(name, tuple(states)), {key: unquote(value) for key, value in properties})
    builder.declare(name, states, with_labels, kind)
    for key, value in properties:
        names_a_state = bool(matching(value, states))
        if key == "observed" or (key.lower() == "observed" and names_a_state):
            builder.observe(name, [builder.state(name, value)])
        elif key != "position" and (names_a_state or _NUMBERS.fullmatch(value)) and suggests_finding(key.lower()):
            raise unreadable_finding(name, key)


def check_properties(owner: str, texts: Iterable[str]) -> None:
    """The properties of a network or a table are comments, with these exceptions."""
    for key, _ in map(_key_and_value, texts):
        if key == "credal-set":
            raise ProbError(f"{owner} is a credal set, and only a single distribution can be read")
        if key in ("observed", "evidence"):
            raise ProbError(f"`{key}` does not belong in {owner}", "give the variable the property `observed STATE`")


def label_properties(variable: Variable, written: Variable) -> list[str]:
    return [f'{key} = "{label}"' for key, label in encoded_label_attributes(variable, written).items()]


def _key_and_value(text: str) -> tuple[str, str]:
    match = _PROPERTY.fullmatch(text)
    assert match  # every part of the pattern may be empty
    return match[1], match[2].strip().strip('"')
