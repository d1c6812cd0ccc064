"""What to do with a name in a file that its reader has no use for.

Programs add attributes of their own, so an unknown name is no error in itself. It is one if the model or its
findings may depend on it. Otherwise it is passed over, and the user is told.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.base.lazy import difflib
from probtui.core.formats.networks.network_builder import NetworkBuilder, excerpt

_FINDING_WORDS = ("evidence", "finding", "likelihood", "observed", "observation")
_SIMILARITY = 0.75  # one wrong letter in four


class Vocabulary(NamedTuple):
    """The names that one kind of block or element may hold, in lower case."""

    once: Collection[str] = ()
    repeatable: Collection[str] = ()
    harmless: Collection[str] = ()  # layout, comments and the settings of other programs
    harmless_prefixes: tuple[str, ...] = ()
    misplaced: Collection[str] = ()  # these carry part of the model, but not here

    def check(self, builder: NetworkBuilder, owner: str, names: Iterable[tuple[str, int]]) -> None:
        """Check the names that `owner` holds, each with its place in the file."""
        start = builder.place
        seen: set[str] = set()
        unknown: dict[str, int] = {}
        for name, place in names:
            if name in self.once and name in seen:
                builder.place = place
                raise ProbError(f"{owner} has `{name}` twice", "keep one of them")
            seen.add(name)
            if not self.knows(name):
                unknown.setdefault(name, place)
        for name, place in unknown.items():
            builder.place = place
            self._refuse_if_it_matters(owner, name, seen)
            pass_over(builder, name)
        builder.place = start

    def expects(self, names: list[str]) -> bool:
        """Whether `check` would have nothing to say. This is quicker, and needs no places."""
        distinct = set(names)
        repeats = [name for name in distinct if name in self.once and names.count(name) > 1]
        return not repeats and all(map(self.knows, distinct))

    def knows(self, name: str) -> bool:
        is_read = name in self.once or name in self.repeatable
        return is_read or name in self.harmless or name.startswith(self.harmless_prefixes)

    def _refuse_if_it_matters(self, owner: str, name: str, present: Collection[str]) -> None:
        if name in self.misplaced:
            raise ProbError(f"`{name}` does not belong in {owner}", "move it or remove it")
        absent = [word for word in self.once if word not in present]
        meant = _closest(name, [*absent, *self.repeatable])
        if meant:
            raise ProbError(f"{owner} has an unknown `{excerpt(name)}`", f"did you mean {meant}?")
        if suggests_finding(name):
            raise unreadable_finding(owner, name)


def pass_over(builder: NetworkBuilder, name: str) -> None:
    builder.note("Passed over what is no part of the format: {}.", f"`{excerpt(name)}`")


def suggests_finding(name: str) -> bool:
    return "evidence" in name or "likelihood" in name or _closest(name, _FINDING_WORDS) is not None


def unreadable_finding(owner: str, name: str) -> ProbError:
    return ProbError(
        f"{owner} has `{excerpt(name)}`, which looks like a finding but cannot be read as one",
        "remove it, and use `observe` after loading",
    )


def _closest(name: str, words: Collection[str]) -> str | None:
    matches = difflib.get_close_matches(excerpt(name), words, n=1, cutoff=_SIMILARITY)
    return matches[0] if matches else None
