"""The working of an entropy and of mutual information."""

from collections.abc import Sequence

from probtui.core.analysis.entropy import bits
from probtui.core.analysis.laws import gathered
from probtui.core.base.expression import (
    Call,
    Digits,
    Expression,
    Meaning,
    concluding,
    equation,
    minus,
    plus,
    summed,
    times,
)
from probtui.core.base.numbers import (
    Number,
    approximate,
    board_text,
    decimal_text,
    is_approximate,
    is_closed_form,
    quotient,
)
from probtui.core.derivation.moments.information import entropy_written_out
from probtui.core.derivation.moments.moment_board import MOST_TERMS, MomentBoard, by_rule, folded, names_in
from probtui.core.derivation.results import concluded
from probtui.core.document.figures import Cell, Marked
from probtui.core.document.step import Detail, Step
from probtui.core.probability.random_variables import RandomVariable, State
from probtui.core.probability.statistic import Statistic

_MOST_CASES = 6  # of a condition, each with an entropy of its own; more go by the chain rule


def entropy_steps(board: MomentBoard, statistic: Statistic) -> list[Step]:
    (parts,), given = statistic.sides, statistic.averaged
    everything = list(dict.fromkeys((*parts, *given)))
    if not given:
        groups = [everything] if board.laws.is_small(everything) else board.laws.independent_groups(everything)
        return _by_table(board, statistic) if len(groups) == 1 else _by_groups(board, statistic, groups)
    if board.laws.is_small(everything) and len(board.laws.joint(given)) <= _MOST_CASES:
        return _by_cases(board, statistic)
    return _as_difference(board, "Chain rule", statistic, Statistic("H", [everything]), Statistic("H", [given]))


def information_steps(board: MomentBoard, statistic: Statistic) -> list[Step]:
    """I(X; Y) = H(X) − H(X | Y)."""
    (left, right), given = statistic.sides, statistic.averaged
    before, after = Statistic("H", [left], given), Statistic("H", [left], list(dict.fromkeys((*right, *given))))
    return _as_difference(board, "Information", statistic, before, after)


def _as_difference(board: MomentBoard, rule: str, whole: Statistic, first: Statistic, second: Statistic) -> list[Step]:
    goal, value_of = board.symbol(whole), board.moments.value_of
    claim = equation(goal, minus(board.symbol(first), board.symbol(second)))
    parts = [concluded([folded(entropy_steps(board, part), Detail.KEY)])[0] for part in (first, second)]
    return by_rule(
        rule, [claim], parts, goal, minus(_short(value_of(first)), _short(value_of(second))), _short(value_of(whole))
    )


def _short(entropy: Number) -> Expression:
    """A sum of logarithms stands as its decimal, as nobody would gather them by hand. The answer gives it exactly."""
    if is_closed_form(entropy) and entropy.expression.is_Add:
        return Digits(decimal_text(entropy), entropy, is_rounded=True)
    return entropy


def _by_groups(board: MomentBoard, whole: Statistic, groups: Sequence[Sequence[RandomVariable]]) -> list[Step]:
    goal, own = board.symbol(whole), [Statistic("H", [group]) for group in groups]
    parts = [folded(_by_table(board, part), Detail.ALL) for part in own]
    claim = equation(goal, plus(map(board.symbol, own)))
    return by_rule("Independence", [claim], parts, goal, None, board.moments.value_of(whole))


def _label(part: RandomVariable, value: Number) -> Cell:
    return Marked(part.variable.states[part.numbers.index(value)], "state") if isinstance(part, State) else value


def _by_table(board: MomentBoard, statistic: Statistic) -> list[Step]:
    parts = list(dict.fromkeys(statistic.sides[0]))
    joint = board.laws.joint(parts)
    letters = board.letters(parts)
    letter, chances = ", ".join(letters), list(joint.values())
    rows = [[*map(_label, parts, outcome), chance] for outcome, chance in joint.items()]
    table = board.table(parts, [*(part.text for part in parts), board.chance_heading(letter)], rows)
    value = board.moments.value_of(statistic)
    meant = [approximate(chance) for chance in chances] if is_approximate(value) else chances  # quicker to recheck
    chance = board.p(letter, Meaning.of_vector(letter, meant))
    definition = Call("−", summed([letter], times((chance, Call("log2", chance)))))
    claim = equation(board.symbol(statistic), definition, _written_out(chances), _short(value))
    return [table, Step("Entropy", [claim])]


def _written_out(chances: Sequence[Number]) -> Expression | None:
    return entropy_written_out(chances) if len(set(chances)) <= MOST_TERMS else None


def _by_cases(board: MomentBoard, statistic: Statistic) -> list[Step]:
    """H(X | Y) = Σ P(y) H(X | y)."""
    given = list(statistic.averaged)
    parts = [part for part in dict.fromkeys(statistic.sides[0]) if part not in given]
    joint, plain = board.laws.joint([*given, *parts]), statistic._replace(averaged=())
    weights = gathered((outcome[: len(given)], chance) for outcome, chance in joint.items())
    steps, entropies = [], []
    for case, weight in weights.items():
        chances = [quotient(chance, weight) for outcome, chance in joint.items() if outcome[: len(given)] == case]
        entropies.append(bits([(chance, quotient(1, chance)) for chance in chances], board.laws.mode))
        symbol = board.symbol(plain, entropies[-1], [_case_name(board, *pair) for pair in zip(given, case)])
        claim = equation(symbol, _written_out(chances), _short(entropies[-1]))
        steps.append(Step("", [concluding(claim)], variables=names_in(parts)))
    letter = ", ".join(board.letters(given))
    each = board.symbol(plain, Meaning.of_vector(letter, entropies), [letter])
    average = summed([letter], times((board.p(letter, Meaning.of_vector(letter, list(weights.values()))), each)))
    goal, numbers = board.symbol(statistic), plus(map(times, zip(weights.values(), map(_short, entropies))))
    value = board.moments.value_of(statistic)
    return by_rule("Conditional entropy", [equation(goal, average)], steps, goal, numbers, _short(value))


def _case_name(board: MomentBoard, part: RandomVariable, value: Number) -> str:
    if isinstance(part, State):
        return board.names.state(part.variable, part.numbers.index(value))
    return f"{part.as_factor}={board_text(value)}"
