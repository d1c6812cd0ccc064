"""The working for a Gibbs sampler's transition matrix: the conditionals, the entries, and why the posterior stays."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice

from probtui.core.base.expression import Equation, Expression, Meaning, Term, equation, plus, times, vector
from probtui.core.base.numbers import product
from probtui.core.base.words import listed
from probtui.core.derivation.board import Board
from probtui.core.derivation.chains.state_classes import transition_term
from probtui.core.derivation.chains.unknowns import SHOWN_STATES, Unknowns, the_rest
from probtui.core.derivation.results import normaliser
from probtui.core.document.figures import Marked
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.inference.gibbs_chain import GibbsChain, Redraw
from probtui.core.inference.markov_chain import Chain
from probtui.core.probability.events import Is, as_events, separate
from probtui.core.probability.variable import Variable

_MOST_OPEN_STATES = 4  # the entries of a larger matrix are for `steps`


class GibbsWorking:
    def __init__(self, gibbs: GibbsChain, chain: Chain, order: Sequence[Variable]) -> None:
        """With no `order`, the variable is picked at random."""
        self.gibbs, self.chain, self.order = gibbs, chain, order
        self.board = Board(gibbs.network, gibbs.mode)
        self._compound = separate(gibbs.evidence)[1]

    def entries(self) -> list[Step]:
        if self.order:
            how = f"A step redraws {listed(each.name for each in self.order)} in turn, so an entry is a product."
        else:
            how = "A step picks a variable at random and redraws it. To stay put, any may be picked."
        opens_at = Detail.BRIEF if self.chain.size <= _MOST_OPEN_STATES else Detail.KEY
        return [*map(self._conditionals, self.gibbs.variables), Step("Entries", [how], self._rows, opens_at)]

    def stationarity(self) -> Step:
        """The posterior comes from the engine, and owes nothing to the matrix."""
        chain, pi = self.chain, Unknowns("π", self.chain.names, self.gibbs.posterior)
        claims: list[Claim] = ["With π the posterior, Σᵢ π(i) T(i → j) gives π(j) again:"]
        for state in range(chain.size)[:SHOWN_STATES]:
            inflow = plus(times((pi.values[other], chain.chance(other, state))) for other in chain.predecessors[state])
            claims.append(equation(inflow, pi.values[state], pi.term(state)))
        return Step("Stationary", [*claims, *the_rest(chain.size)])

    def _conditionals(self, variable: Variable) -> Step:
        redraws = (self.gibbs.redraw(state, variable) for state in range(self.chain.size))
        distinct = list({id(redraw): redraw for redraw in redraws}.values())  # many states share a blanket
        claims = [*map(self._conditional, distinct[:SHOWN_STATES]), *the_rest(len(distinct))]
        return Step(f"Redraw {variable.name}", claims, variables=[variable.name])

    def _conditional(self, redraw: Redraw) -> Equation:
        variable, blanket, factors, chances = redraw
        values = range(variable.size)
        alpha = Term("α", value=normaliser(map(product, factors.values())))
        entries = [self.board.entry(table, blanket) for table in self.gibbs.tables_with(variable)]
        return equation(
            self._given_blanket(variable, redraw),
            times([alpha, *entries]) if not self._compound else None,
            times((alpha, vector(times(factors.get(value, [0])) for value in values))),
            vector(chances.get(value, 0) for value in values),
        )

    def _given_blanket(self, asked: Variable | Is, redraw: Redraw) -> Term:
        """A compound event that is observed ties its variables together, so they join each other's blankets."""
        term = self.board.p([asked], as_events(redraw.blanket))
        if not any(redraw.variable in event.variables for event in self._compound):
            return term
        axes = ((asked.name, asked.size),) if isinstance(asked, Variable) else ()
        known = () if isinstance(asked, Variable) else asked.states
        meaning = Meaning(axes, lambda states: redraw.chances.get((*states, *known)[0], 0))
        return term._replace(given=(*term.given, *map(self.board.name, self._compound)), value=meaning)

    def _rows(self) -> Iterator[Step]:
        chain = self.chain
        for source in range(chain.size):
            targets = chain.successors[source]
            claims: list[Claim] = [self._entry(source, target) for target in islice(targets, SHOWN_STATES)]
            claims += the_rest(len(targets))
            if source == 0 and len(targets) < chain.size and not self.order:
                claims.append(Marked("No step changes two variables, so such entries are 0.", "dim"))
            yield Step("", claims)

    def _entry(self, source: int, target: int) -> Equation:
        redraws = list(self._in_a_sweep(source, target) if self.order else self._at_random(source, target))
        symbols: list[Expression] = [
            self._given_blanket(Is.state(each.variable, value), each) for each, value in redraws
        ]
        numbers: list[Expression] = [each.chances[value] for each, value in redraws]
        if self.order:  # the first row shows the pattern in symbols
            sides = [times(symbols), times(numbers)] if source == 0 else [times(numbers)]
        else:
            pick = [Fraction(1, len(self.gibbs.variables))] if len(self.gibbs.variables) > 1 else []
            sides = [times((*pick, plus(symbols))), times((*pick, plus(numbers)))]
        chance = self.chain.chance(source, target)
        return equation(transition_term(self.chain, source, target, chance), *sides, chance)

    def _at_random(self, source: int, target: int) -> Iterator[tuple[Redraw, int]]:
        """Each redraw that could make the move, with the value that it has to take."""
        for variable in self.gibbs.variables:
            if target in self.gibbs.neighbours(source, variable).values():
                yield self.gibbs.redraw(source, variable), self.gibbs.value(target, variable)

    def _in_a_sweep(self, source: int, target: int) -> Iterator[tuple[Redraw, int]]:
        state = source
        for variable in self.order:
            value = self.gibbs.value(target, variable)
            yield self.gibbs.redraw(state, variable), value
            state = self.gibbs.neighbours(state, variable)[value]
