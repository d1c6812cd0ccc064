"""`given`: stating a fact."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.base.words import listed, printable
from probtui.core.document.answers import said
from probtui.core.inference.possibility import refuse_impossible
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.facts import Facts
from probtui.core.models.model import Model
from probtui.core.probability.cpd import CPD
from probtui.core.probability.names import Names
from probtui.core.probability.variable import Variable
from probtui.sessions.commands.asking.fact_lines import FactLine, Independences, parse_fact
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.spellings import complemented
from probtui.sessions.language.syntax import Node

# Words that books and students put between or before events, and that are no operators here.
_CONNECTIVES = frozenset(
    {"u", "v", "n", "xor", "nor", "neither", "either", "both", "but", "not", "no", "non", "without"}
    | {"implies", "iff", "if", "then", "only", "minus", "except"}
)
_SET_OPERATION = re.compile(r"[A-Z]( [Uunv] [A-Z])+")  # typed for ∪, ∩ and ∨


class Given(NamedTuple):
    line: FactLine

    @staticmethod
    def parse(parser: Parser) -> "Given":
        return Given(parse_fact(parser))

    def run(self, context: CommandContext) -> Outcome:
        before = _as_facts(context.state.model)
        network, events = before.network, self.line.events
        for node in (name for event in events for name in _propositions(event)):
            if name := _new_proposition(network.names, node):
                network = network.with_table(CPD(Variable(printable(name)).checked()))
        resolver = Resolver(network.names)
        statements = list(self.line.statements(resolver))
        with events[0]._replace(span=(events[0].span[0], events[-1].span[1])).blamed():
            _refuse_compounds(network, len(before.network))
            facts = before.with_network(network).with_facts(statements)
        if context.state.evidence:
            refuse_impossible(facts, context.state.evidence, ())
        sentences = [f"Given {listed(map(str, statements))}."]
        if isinstance(self.line, Independences):
            sentences += self.line.reading(resolver)
        if new := network.variables[len(before.network) :]:
            sentences.append(f"New: {listed(variable.name for variable in new)}.")
        if facts.is_consistent is None:
            sentences.append("It could not be decided whether the facts agree with one another.")
        return Outcome(said(" ".join(sentences)), context.state._replace(model=facts))


def _as_facts(model: Model) -> Facts:
    if isinstance(model, Facts):
        return model
    if not isinstance(model, BayesNet) or any(not table.is_blank or table.parents for table in model):
        raise ProbError("facts stand in place of a network, and there is one", "type `new` first")
    return Facts((), model)


def _propositions(node: Node) -> Iterator[Node]:
    """The bare names in an event. A fact declares those that are new."""
    if node.kind in ("name", "string"):
        yield node
    elif node.kind in ("probability", "joint", "list", "side", "and", "or", "not", "complement", "-", "+"):
        yield from (name for part in node.parts for name in _propositions(part))
    elif node.kind == "=" and node.parts[1].text.lower() in ("true", "false"):
        yield from _propositions(node.parts[0])


def _new_proposition(names: Names, node: Node) -> str | None:
    """The name to declare, if the node needs one. `A'` needs A."""
    if names.find_variables(node.text) or names.find_states(node.text):
        return None
    base = complemented(node.text) if node.kind == "name" else None
    return _new_proposition(names, node._replace(text=base)) if base else node.text


def _refuse_compounds(network: BayesNet, known: int) -> None:
    """`AB`, `A U B` and `no rain` are events made of others. Taken for names, they would be unrelated to those.

    The parts may come before the whole, or after it. A name that `var` declared with its parts is the user's choice.
    """
    names = [variable.name for variable in network.variables]
    if known == len(names):
        return
    for place, name in enumerate(names):
        is_fresh = place >= known or not _is_made_of(name, names[:known])
        if is_fresh and _is_made_of(name, names):
            raise ProbError(
                f"{name} could be an event made of others, or a proposition of its own",
                "write it with `and`, `or` and `not`, or declare all the names with `var` first",
            )


def _is_made_of(name: str, names: Collection[str]) -> bool:
    if _SET_OPERATION.fullmatch(name):
        return True
    words = re.split(r"[ _-]", name.lower())
    if len(words) == 1:  # capitals side by side, or one with a c for its complement
        letters = name.removesuffix("c") if len(name) == 2 else name
        return len(name) > 1 and letters.isupper() and all(letter in names for letter in letters)
    known = {other.lower() for other in names}
    operands = [word for word in words if word not in _CONNECTIVES or word in known]
    return bool(operands) and all(word in known for word in operands)
