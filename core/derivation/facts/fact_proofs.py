"""The shortest chain of named rules from the facts to a probability, by forward chaining."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from operator import add, mul, sub, truediv
from typing import NamedTuple

from probtui.core.base.expression import Expression, Operation, Term, concluding, equation
from probtui.core.derivation.facts.fact_board import FactBoard
from probtui.core.derivation.facts.fact_rules import Quantity, Rule, Rulebook, complement
from probtui.core.derivation.facts.fact_stated_rules import stated_rules, stated_values
from probtui.core.document.step import Step
from probtui.core.models.fact_statements import Independent, Statement
from probtui.core.probability.conditional import Conditional

_OPERATIONS: dict[str, Callable[[Fraction, Fraction], Fraction]] = {"+": add, "−": sub, "·": mul, "/": truediv}


class _Known(NamedTuple):
    value: Fraction
    rule: Rule | None  # None for a fact
    cost: int  # how many rules lead to it


class Proof:
    def __init__(
        self, board: FactBoard, query: Conditional, facts: Sequence[Statement] = (), also: Sequence[Conditional] = ()
    ) -> None:
        """From the board's facts, unless others are given. `also` are further probabilities to be reached."""
        self.board = board
        self.book = book = Rulebook(board.facts.space)
        facts = facts or board.facts.facts
        spoken = [each for fact in facts if not isinstance(fact, Independent) for each in fact.queries]
        queries = [query, *also, *spoken]
        quantities = [book.quantity(each) for each in queries]
        # These keep the user's own spelling; of two spellings, the first.
        for quantity, spelling in zip(reversed(quantities), reversed(queries)):
            book.names[quantity] = spelling
        self.goal = quantities[0]
        self.known = {book.quantity(fact.query): _Known(fact.value, None, 0) for fact in stated_values(facts)}

        stated = [rule for fact in facts for rule in stated_rules(fact, book.quantity)]
        if stated:  # independence is of use through joint probabilities
            queries.insert(1, Conditional((*query.events, *query.evidence)))
            queries += [each for fact in facts if isinstance(fact, Independent) for each in fact.queries]
        book.speak_of([side for each in queries for side in (each.events, each.evidence) if side])
        self._search([*stated, *book.rules()])

    def _search(self, rules: Sequence[Rule]) -> None:
        """Apply every rule until nothing gets cheaper."""
        improved = True
        while improved:
            improved = False
            for rule in rules:
                if self._apply(rule):
                    improved = True

    def steps(self) -> list[Step] | None:
        """None if the rules do not reach the goal."""
        if self.goal not in self.known:
            return None
        *lemmas, goal = dict.fromkeys(self.chain(self.goal))
        return [*map(self._step, lemmas), self._step(goal, concludes=True)]

    def lemmas(self, queries: Sequence[Conditional]) -> list[Step] | None:
        """The steps to those that are not stated. None, unless each follows by negation and the facts' own rules."""
        derived: dict[Quantity, Rule] = {}
        for quantity in map(self.book.quantity, queries):
            if quantity not in self.known:
                return None
            rules = {link: rule for link in self.chain(quantity) for rule in [self.known[link].rule] if rule}
            laws = [rule for rule in rules.values() if not rule.is_stated]
            if any(rule.formula is not complement for rule in laws) or len(rules) == len(laws) > 1:
                return None
            derived |= rules
        return [self._step(quantity) for quantity in derived]

    def _apply(self, rule: Rule) -> bool:
        """Record the rule's result, if it is new or reached more cheaply. Returns whether it was."""
        known = self.known
        if not all(needed in known for needed in rule.needs):
            return False
        cost = 1 + sum(known[needed].cost for needed in rule.needs)
        if rule.result in known and known[rule.result].cost <= cost:
            return False
        if self._has_impossible_condition(rule.result):
            return False
        both, given = rule.result
        if both == given and rule.result != self.goal:  # such as P(a ∨ b | a) = 1, which nobody would write down
            return False
        try:
            value = evaluate(self._with_numbers(rule))
        except ZeroDivisionError:
            return False
        known[rule.result] = _Known(value, rule, cost)
        return True

    def _has_impossible_condition(self, quantity: Quantity) -> bool:
        _, given = quantity
        condition = self.known.get((given, self.book.everything))
        return condition is not None and condition.value == 0

    def _with_numbers(self, rule: Rule) -> Expression:
        return rule.formula(*(self.known[needed].value for needed in rule.needs))

    def chain(self, quantity: Quantity) -> Iterator[Quantity]:
        """The quantity, after all that had to be derived for it."""
        rule = self.known[quantity].rule
        if rule:
            for needed in rule.needs:
                if self.known[needed].rule:
                    yield from self.chain(needed)
        yield quantity

    def term(self, quantity: Quantity) -> Term:
        query = self.book.names[quantity]
        return self.board.p(query.left, query.right)

    def _step(self, quantity: Quantity, concludes: bool = False) -> Step:
        value, rule, _ = self.known[quantity]
        if not rule:
            return Step("Given", [equation(self.term(quantity), value)])
        symbols = rule.formula(*map(self.term, rule.needs))
        claim = equation(self.term(quantity), symbols, self._with_numbers(rule), value)
        return Step(rule.name, [concluding(claim) if concludes else claim])


def evaluate(expression: Expression) -> Fraction:
    if isinstance(expression, Operation):
        return reduce(_OPERATIONS[expression.sign], map(evaluate, expression.operands))
    assert isinstance(expression, (int, Fraction)), "facts are rational, and rules only do arithmetic on them"
    return Fraction(expression)
