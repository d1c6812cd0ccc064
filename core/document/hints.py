"""Hints at what to type next. A screen shows them, and a page leaves them out."""


class Hinted(str):
    """A sentence that ends in a hint. It is text like any other, so it can be a note or a claim."""

    fact: str  # what is left on paper; nothing, if it is all hint


def hinted(fact: str, hint: str) -> Hinted:
    """Each is a clause, with no full stop."""
    sentence = Hinted(f"{fact}; {hint}.")
    sentence.fact = f"{fact}."
    return sentence


def only_hint(hint: str) -> Hinted:
    sentence = Hinted(f"{hint}.")
    sentence.fact = ""
    return sentence
