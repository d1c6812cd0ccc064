"""Separators, and the pairs that a graph makes independent, with the reasons path by path."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, pairwise

from probtui.core.analysis.separating import Pair, Separating
from probtui.core.base.progress import tracked
from probtui.core.base.words import counted, listed
from probtui.core.derivation.arrows import link_word, path_text
from probtui.core.derivation.structure.doors import set_text
from probtui.core.derivation.structure.independence import path_step
from probtui.core.document.answers import Display, Item, Listing, Working
from probtui.core.document.figures import Grid, Marked
from probtui.core.document.hints import only_hint
from probtui.core.document.step import Detail, Step

_MOST_SETS = 12  # of one pair; a reader wants a few to choose from
_MOST_PATHS = 12  # for one set; about a screen
_MOST_NEEDED = 8  # members of a set, each shown to be needed
_MOST_SHOWN_PAIRS = 40  # a long screen
_FEW_OPENED = 3  # sets whose paths fit on a board
_SMALL_NETWORK = 16  # variables; the paths of a larger one are many and long

# A pair's search takes time in proportion to the graph, so the pairs are as many as a moment allows.
_SEARCHED_IN_ALL = 500_000  # variables and arrows, over all the pairs
_FEWEST_PAIRS = 10


def separator_listing(separating: Separating, left: Sequence[str], right: Sequence[str]) -> Listing:
    sets, is_complete = separating.separators(left, right).first(_MOST_SETS)
    separate = "d-separate" if separating.network.is_directed else "separate"
    if not sets:
        notes = [f"No set separates them: {_obstacle(separating, left, right)}."]
    elif sets == [()]:
        notes = [f"They are {separate}d already: nothing more need be observed."]
    else:
        subject = "This set" if len(sets) == 1 else "Each set"
        notes = [f"{subject} {separate}s them, and no part of it does."]
    if not is_complete:
        notes.append(f"There are more than these {len(sets)}. None is smaller than the first.")

    def steps() -> Iterator[Step]:
        if sets != [()]:
            yield _paths_step("So far", separating, (), left, right, Detail.BRIEF)
        for number, names in enumerate(sets):
            opens_at = Detail.BRIEF if number < _FEW_OPENED else Detail.KEY
            yield _paths_step(f"Given {set_text(names)}", separating, names, left, right, opens_at)
        if not sets:
            yield Step("No separator", notes)

    return Listing(
        columns=["separator"],
        rows=[Item(names) for names in sets],
        groups=sets,
        display=Display(in_figures=True),
        figures=[Grid((), [[Marked(set_text(names, len(names)), "answer")] for names in sets])] if sets else [],
        notes=notes,
        working=Working(lambda: list(steps())),
        lit=Step("", [], variables=sets[0] if sets else ()),
        fields={"complete": is_complete},
    )


def independence_listing(separating: Separating, pairs: Iterable[Pair], count: int) -> Listing:
    """`count` is the number of pairs, of which only the first are taken if they are many."""
    network = separating.network
    most = max(_SEARCHED_IN_ALL // (len(network) + network.arrow_count), _FEWEST_PAIRS)
    taken = list(islice(pairs, most))
    found: dict[Pair, tuple[str, ...]] = {}
    inseparable = []
    for first, second in tracked("separating pairs", taken):
        smallest = separating.separators([first], [second]).smallest()
        if smallest is None:
            inseparable.append((first, second))
        else:
            found[first, second] = smallest

    def steps() -> Iterator[Step]:
        opens_at = Detail.KEY if len(network) <= _SMALL_NETWORK else Detail.ALL
        for number, ((first, second), names) in enumerate(found.items()):
            statement = _statement(first, second, names)
            if number < _MOST_SHOWN_PAIRS:
                yield _paths_step(statement, separating, names, [first], [second], opens_at)
            else:
                yield Step(statement, [], variables=[first, second, *names])
        for first, second in inseparable[:_MOST_SHOWN_PAIRS]:
            yield Step(f"{first}, {second}", [f"No set separates them: {_obstacle(separating, [first], [second])}."])

    graph = "the moral graph of the pair's ancestors" if network.is_directed else "the graph"
    rule = f"A smallest separator is a minimum cut in {graph}."
    shown = [[_statement(*pair, names)] for pair, names in islice(found.items(), _MOST_SHOWN_PAIRS)]
    return Listing(
        columns=["first", "second", "separator"],
        rows=[Item((*pair, *names)) for pair, names in found.items()],
        display=Display(in_figures=True),
        figures=[Grid((), shown, len(found) - len(shown))] if shown else [],
        notes=list(_pair_notes(len(taken), count, inseparable, link_word(network))),
        working=Working(lambda: [Step("Pairs", [rule], steps, Detail.KEY, is_walked_into=bool(taken))]),
        fields={"pairs": count, "complete": len(taken) == count},
    )


def _pair_notes(taken: int, count: int, inseparable: Sequence[Pair], link: str) -> Iterator[str]:
    if not count:
        yield f"There is no pair without an {link}."
    elif taken < count:
        yield f"These are the first {taken:,} pairs with no {link}, and there are {count - taken:,} more."
    elif inseparable or count == 1:
        yield f"{counted(count, 'pair')} with no {link}."
    else:
        yield f"{counted(count, 'pair')} with no {link}, each with one smallest separator."
    if inseparable:
        texts = (f"({first}, {second})" for first, second in inseparable)
        yield f"Nothing that can be observed separates {listed(texts, 'or')}."
    if count > min(taken, _MOST_SHOWN_PAIRS):
        yield only_hint("`independences A` gives the pairs of one variable, and `separate A, B` the sets of one pair")


def _statement(first: str, second: str, names: Sequence[str]) -> str:
    return f"{first} ⊥ {second} | {', '.join(names)}" if names else f"{first} ⊥ {second}"


def _obstacle(separating: Separating, left: Sequence[str], right: Sequence[str]) -> str:
    """Why no set will do."""
    path = separating.open_path(separating.candidates(left, right), left, right)
    text = path_text(separating.network, path)
    if len(path) == 2:
        link = link_word(separating.network)
        return f"the {link} {text} joins them, and nothing blocks an {link}"
    triples = separating.paths_given((), left, right).triples(path)
    hidden = [triple.middle for triple in triples if triple.kind != "collider"]
    if hidden:
        return f"only the hidden {listed(hidden, 'or')} could block {text}"
    return f"what is given opens {text}, and nothing can block it again"


def _paths_step(
    rule: str, separating: Separating, names: Sequence[str], left: Sequence[str], right: Sequence[str], opens_at: Detail
) -> Step:
    active = separating.open_path(names, left, right)
    verdict = "a path is open" if active else "no path is open"
    paths = partial(_path_steps, separating, names, left, right, active)
    return Step(rule, [verdict], paths, opens_at, variables=[*left, *right, *names], is_walked_into=True)


def _path_steps(
    separating: Separating, names: Sequence[str], left: Sequence[str], right: Sequence[str], active: list[str]
) -> Iterator[Step]:
    separation = separating.paths_given(names, left, right)
    paths, is_complete = separation.paths(left, right, _MOST_PATHS)
    if active:  # only these need blocking
        others = (path for path in paths if all(triple.is_open for triple in separation.triples(path)))
        paths = [active, *(path for path in others if path != active)]
    for path in paths:
        yield path_step(separation, path)
    if not is_complete:
        yield Step("", ["There may be more." if active else "There are more paths, and they are blocked too."])
    elif not paths:
        yield Step("", ["No path joins them."], variables=[*left, *right])
    if len(names) > 1:
        for name in names[:_MOST_NEEDED]:
            path = separating.open_path([other for other in names if other != name], left, right)
            text = f"Without {name}, {path_text(separating.network, path)} is open."
            yield Step("Needed", [text], variables=path, edges=list(pairwise(path)))
