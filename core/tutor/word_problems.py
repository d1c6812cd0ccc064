"""Small problems that are stated in full, each with a model of its own.

Saved quizzes replay from their seeds, so a change to the order or the ranges of the draws changes their questions.
"""

import random
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from probtui.core.base.words import counted, listed
from probtui.core.tutor import advice
from probtui.core.tutor.exercises import Exercise, between, pick, some

_COMPARISONS = {">=": "at least", ">": "more than", "<=": "at most", "<": "fewer than"}
_TENTHS = ("0.1", "0.2", "0.3", "0.4", "0.6", "0.7", "0.8")  # not a half, where p and 1 − p could be swapped unnoticed
_COLOURS = ("red", "blue", "green", "white")

_Option = tuple[str, str, str]  # the line, the advice, and the question in words


def word_problem(topic: str, rng: random.Random) -> Exercise:
    return pick(rng, _MAKERS[topic])(topic, rng)


def _one_of(topic: str, rng: random.Random, story: str, setup: Sequence[str], options: Sequence[_Option]) -> Exercise:
    line, hint, question = pick(rng, options)
    return Exercise(topic, line, hint, f"{story} {question}", tuple(setup))


# Expectation and variance


def _spinner(topic: str, rng: random.Random) -> Exercise:
    values = sorted(some(rng, range(9), 3))
    first, second = between(rng, 1, 4), between(rng, 1, 5)
    chances = [f"0.{tenths}" for tenths in (first, second, 10 - first - second)]
    story = f"A spinner scores X, which is {listed(map(str, values), 'or')}, with probabilities {listed(chances)}."
    setup = [f"var X in {{{', '.join(map(str, values))}}}", f"P(X) = <{', '.join(chances)}>"]
    a, b = between(rng, 2, 5), between(rng, 1, 9)
    on_mean = [
        ("E[X]", advice.MEAN, "What is E[X]?"),
        ("E[X**2]", advice.MEAN_OF_FUNCTION, "What is E[X²]?"),
        (f"E[{a}X + {b}]", advice.LINEARITY, f"What is E[{a}X + {b}]?"),
        (f"E[X | X > {values[0]}]", advice.CONDITIONAL_MEAN, f"What is E[X | X > {values[0]}]?"),
    ]
    on_spread = [
        ("Var(X)", advice.VARIANCE, "What is Var(X)?"),
        ("SD(X)", advice.DEVIATION, "What is the standard deviation of X?"),
        (f"Var({a}X + {b})", advice.SCALING, f"What is Var({a}X + {b})?"),
    ]
    return _one_of(topic, rng, story, setup, on_mean if topic == "expectation" else on_spread)


def _two_dice(topic: str, rng: random.Random) -> Exercise:
    sides, a = pick(rng, (3, 4, 6)), between(rng, 2, 4)
    story = f"X and Y are two independent rolls of a fair die with the faces 1 to {sides}."
    setup = [f"X, Y ~ uniform(1..{sides})"]
    on_mean = [
        ("E[max(X, Y)]", advice.MEAN_OF_FUNCTION, "What is the expected value of the larger?"),
        (f"E[{a}X - Y]", advice.LINEARITY, f"What is E[{a}X − Y]?"),
        ("E[1/X]", advice.MEAN_OF_FUNCTION, "What is E[1/X]?"),
    ]
    on_spread = [
        ("Var(X - Y)", advice.VARIANCE_OF_SUM, "What is Var(X − Y)?"),
        (f"Var({a}X + Y)", advice.SCALING, f"What is Var({a}X + Y)?"),
        ("Cov(X, X + Y)", advice.COVARIANCE, "What is Cov(X, X + Y)?"),
    ]
    return _one_of(topic, rng, story, setup, on_mean if topic == "expectation" else on_spread)


# Counting

_UNORDERED = "Does the order matter? If not, count the ordered choices and divide by the orders of each."
_ORDERED = "Fill the places one at a time, and multiply the numbers of choices."
_TWO_GROUPS = "Choose from each group apart, and multiply."


def _club(topic: str, rng: random.Random) -> Exercise:
    n, k = between(rng, 6, 12), between(rng, 3, 4)
    juniors = between(rng, 3, n - 3)
    options = [
        (f"C({n}, {k})", _UNORDERED, f"In how many ways can it choose a team of {k}?"),
        (f"perm({n}, {k})", _ORDERED, f"In how many ways can it fill {k} different posts, if nobody holds two?"),
        (
            f"C({juniors}, 2) * C({n - juniors}, 2)",
            _TWO_GROUPS,
            f"{juniors} of them are juniors. How many teams of 4 have exactly 2 juniors?",
        ),
    ]
    return _one_of(topic, rng, f"A club has {n} members.", [], options)


def _codes(topic: str, rng: random.Random) -> Exercise:
    n, k = between(rng, 5, 9), between(rng, 3, 4)
    options = [
        (f"{n}^{k}", _ORDERED, "How many codes are there, if a digit may be used again?"),
        (f"perm({n}, {k})", _ORDERED, "How many codes use no digit twice?"),
        (
            f"1 - perm({n}, {k}) / {n}^{k}",
            "Count the codes that repeat no digit, as a share of all the codes. The rest repeat one.",
            "Each digit is chosen at random. How likely is it that some digit appears more than once?",
        ),
    ]
    return _one_of(topic, rng, f"A code is a row of {k} digits, each from 1 to {n}.", [], options)


def _flags(topic: str, rng: random.Random) -> Exercise:
    counts = [between(rng, 2, 4), between(rng, 2, 3), between(rng, 1, 3)]
    flags = listed(f"{count} {colour}" for count, colour in zip(counts, _COLOURS))
    hint = "Count the orders as if all were different. Then divide by the orders within each colour."
    option = (f"multinomial({', '.join(map(str, counts))})", hint, "How many different rows can they make?")
    return _one_of(topic, rng, f"{flags} flags all hang in a row. Flags of one colour look alike.", [], [option])


# Named distributions


def _tail(rng: random.Random, things: str) -> _Option:
    sign, bound = pick(rng, list(_COMPARISONS)), between(rng, 2, 3)
    return (
        f"P(X {sign} {bound})",
        advice.TAIL,
        f"How likely is it that there are {_COMPARISONS[sign]} {bound} {things}?",
    )


def _seeds(topic: str, rng: random.Random) -> Exercise:
    n, p = between(rng, 5, 8), pick(rng, _TENTHS[1:-1])
    k = between(rng, 2, n - 2)
    story = f"Each of {n} seeds sprouts with probability {p}, independently. X is the number of sprouts."
    options = [
        (f"P(X={k})", advice.ONE_VALUE, f"How likely is it that there are exactly {k} sprouts?"),
        _tail(rng, "sprouts"),
        ("Var(X)", advice.NAMED_MOMENT, "What is Var(X)?"),
    ]
    return _one_of(topic, rng, story, [f"X ~ binomial({n}, {p})"], options)


def _darts(topic: str, rng: random.Random) -> Exercise:
    p, k = Fraction(1, between(rng, 3, 6)), between(rng, 2, 4)
    story = (
        f"Each dart hits with probability {p}, independently. X counts the throws up to and including the first hit."
    )
    options = [
        (f"P(X={k})", advice.ONE_VALUE, f"How likely is it that the first hit is throw {k}?"),
        (f"P(X > {k})", "Which throws have to miss?", f"How likely is it that more than {k} throws are needed?"),
        ("E[X]", advice.NAMED_MOMENT, "What is E[X]?"),
    ]
    return _one_of(topic, rng, story, [f"X ~ geometric({p})"], options)


def _calls(topic: str, rng: random.Random) -> Exercise:
    rate, k = between(rng, 2, 4), between(rng, 1, 4)
    story = f"X, the number of calls in an hour, has a Poisson distribution with mean {rate}."
    exactly = (f"P(X={k})", advice.ONE_VALUE, f"How likely is an hour with exactly {counted(k, 'call')}?")
    return _one_of(topic, rng, story, [f"X ~ poisson({rate})"], [exactly, _tail(rng, "calls")])


def _bulbs(topic: str, rng: random.Random) -> Exercise:
    size, faulty, drawn = between(rng, 9, 12), between(rng, 3, 4), between(rng, 3, 4)
    story = (
        f"Of {size} bulbs, {faulty} are faulty. You take {drawn} different ones at random, and X of them are faulty."
    )
    options = [
        (f"P(X={k})", advice.ONE_VALUE, f"How likely is it that you have exactly {counted(k, 'faulty bulb')}?")
        for k in (1, 2)
    ]
    options.append(("P(X >= 1)", advice.NONE_DRAWN, "How likely is it that at least one is faulty?"))
    return _one_of(topic, rng, story, [f"X ~ hypergeometric(N={size}, K={faulty}, n={drawn})"], options)


# Draws


def _bag(topic: str, rng: random.Random) -> Exercise:
    one, other = some(rng, _COLOURS, 2)
    ones, others, replaces = between(rng, 3, 5), between(rng, 3, 7), between(rng, 1, 4) == 1
    manner = "putting each back" if replaces else "putting none back"
    story = f"A bag holds {ones} {one} and {others} {other} beads. You draw 3, one at a time, {manner}."
    setup = [f"First, Second, Third ~ draw({{{one}: {ones}, {other}: {others}}}, replace={str(replaces).lower()})"]
    options = [
        (f"P(First={one}, Second={one})", advice.IN_TURN, f"How likely is it that the first two are both {one}?"),
        (
            f"P(First={one}, Second={other}, Third={one})",
            advice.IN_TURN,
            f"How likely is the order {one}, {other}, {one}?",
        ),
        (f"P(count({one}) = 2)", advice.COUNT_OF_DRAWS, f"How likely is it that exactly 2 are {one}?"),
        (f"P(count({one}) >= 1)", advice.NONE_DRAWN, f"How likely is it that at least one is {one}?"),
    ]
    if not replaces:
        question = f"The second is {other}. How likely is it that the first was {one}?"
        options.append((f"P(First={one} | Second={other})", advice.BY_SYMMETRY, question))
    return _one_of(topic, rng, story, setup, options)


# Chains


def _machine(topic: str, rng: random.Random) -> Exercise:
    breaks, days = pick(rng, ("0.1", "0.2", "0.3")), between(rng, 2, 3)
    is_mended = pick(rng, ("0.4", "0.5", "0.6"))  # the two never add up to 1, which would make every day alike
    story = (
        f"A machine that is up one day is down the next with probability {breaks}. "
        f"One that is down is up the next day with probability {is_mended}. It is up on day 0."
    )
    setup = [
        "var Machine[t] in {up, down}",
        "P(Machine[0]) = <1, 0>",
        f"P(Machine[t] | Machine[t-1]=up) = <1 - {breaks}, {breaks}>",
        f"P(Machine[t] | Machine[t-1]=down) = <{is_mended}, 1 - {is_mended}>",
    ]
    options = [
        (f"P(Machine[{days}]={state})", advice.STEPS, f"How likely is it to be {state} on day {days}?")
        for state in ("up", "down")
    ]
    options.append(("time to Machine=down from up", advice.TIME, "On average, how many days until it is first down?"))
    return _one_of(topic, rng, story, setup, options)


def _gambler(topic: str, rng: random.Random) -> Exercise:
    goal, p = between(rng, 3, 4), pick(rng, (Fraction(1, 3), Fraction(2, 5), Fraction(1, 2), Fraction(2, 3)))
    start = between(rng, 1, goal - 1)
    story = (
        f"You have {counted(start, 'coin')}. In each round you win one with probability {p}, or else lose one. "
        f"You stop at 0 coins or at {goal}."
    )
    setup = [f"var Coins[t] in 0..{goal}"]
    for coins in range(goal + 1):
        moves = {coins: Fraction(1)} if coins in (0, goal) else {coins - 1: 1 - p, coins + 1: p}
        row = ", ".join(str(moves.get(after, 0)) for after in range(goal + 1))
        setup.append(f"P(Coins[t] | Coins[t-1]={coins}) = <{row}>")
    options = [
        (f"reach Coins={goal} from {start}", advice.REACH, f"How likely are you to end with {goal}?"),
        (f"time to Coins in {{0, {goal}}} from {start}", advice.TIME, "On average, how many rounds do you play?"),
    ]
    return _one_of(topic, rng, story, setup, options)


# A maker that is listed twice is twice as likely.
_MAKERS: Mapping[str, Sequence[Callable[[str, random.Random], Exercise]]] = {
    "expectation": (_spinner, _spinner, _two_dice),
    "variance": (_spinner, _spinner, _two_dice),
    "counting": (_club, _club, _codes, _codes, _flags),
    "distributions": (_seeds, _seeds, _darts, _calls, _bulbs),
    "draws": (_bag,),
    "chains": (_machine, _gambler),
}
