"""One page, spelled in several ways: `ann`, `Ann` and `ANN`."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from probtui.core.base.words import listed
from probtui.core.formats.links.link_set import LinkSet
from probtui.core.probability.names import folded


def with_spellings_merged(links: LinkSet) -> LinkSet:
    """Each page keeps the spelling that most links use."""
    if not _may_differ_in_spelling(links.names):
        return links
    keys = [_key(name) for name in links.names]
    if len(set(keys)) == len(keys):
        return links
    uses = np.bincount(links.ends, minlength=len(keys))
    usual: dict[str, int] = {}
    for at in np.argsort(-uses, kind="stable").tolist():
        usual.setdefault(keys[at], at)
    kept, renumbered = np.unique([usual[key] for key in keys], return_inverse=True)
    changes = [f"{links.names[at]} as {links.names[usual[key]]}" for at, key in enumerate(keys) if usual[key] != at]
    return replace(
        links,
        names=[links.names[at] for at in kept.tolist()],
        ends=renumbered[links.ends],
        notes=[*links.notes, f"Read {listed(changes)}; `case=keep` tells them apart."],
    )


def _may_differ_in_spelling(names: Sequence[str]) -> bool:
    """A look at all the names together, which spares most large webs a look at each."""
    text = "\n".join(names)
    unspaced = text.replace(" ", "").split("\n") if " " in text else names
    return not unicodedata.is_normalized("NFC", text) or any(map(str.isalpha, unspaced))


def _key(name: str) -> str:
    """Case does not count in words. It does in codes and addresses, and in letters such as `A` and `Aa`."""
    name = unicodedata.normalize("NFC", name)
    if not name.replace(" ", "").isalpha():
        return name
    is_typed_as_words = all(word.islower() or word.isupper() or word.istitle() for word in name.split())
    return folded(name) if is_typed_as_words and len(set(name.lower())) > 1 else name
