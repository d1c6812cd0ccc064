"""The options of a line that has already run, such as `seed=7`."""

from itertools import pairwise

from probtui.core.probability.names import Names
from probtui.sessions.language.tokens import tokenize

_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")


def options_in(line: str, names: Names) -> dict[str, str]:
    """Each option in lower case, with its value: a list in brackets, or else as far as the first space.

    `Seed=good` is no option if it stands in brackets, or is a variable of the model that comes before any `using`.
    """
    options = {}
    depth, follows_using = 0, False
    for token, following in pairwise(tokenize(line)):
        if token.sign in _OPENING:
            depth += 1
        elif token.sign in _CLOSING:
            depth -= 1
        elif token.sign == "using":
            follows_using = True
        is_named_value = depth == 0 and token.kind == "word" and following.sign == "="
        if is_named_value and (follows_using or not names.has_variable(token.text)):
            options[token.text.lower()] = _value(line[following.end :].strip())
    return options


def _value(text: str) -> str:
    if not text.startswith(_OPENING):
        return text.partition(" ")[0]
    depth = 0
    for token in tokenize(text):
        if token.sign in _OPENING:
            depth += 1
        elif token.sign in _CLOSING:
            depth -= 1
        if depth == 0:
            return text[: token.end]
    return text
