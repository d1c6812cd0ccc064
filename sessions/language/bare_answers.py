"""What counts as an answer by itself while a quiz's question is open. Longer arithmetic stays a calculation."""

import re
from collections.abc import Sequence

from probtui.sessions.language.tokens import Token

YES_WORDS = ("yes", "y", "true", "independent")
NO_WORDS = ("no", "n", "false", "dependent")

# Over the tokens, with 9 for a number: a decimal, a fraction, a percentage, or a list of those.
_ANSWER_SHAPE = r"-?9([/,]9)?%?|[<\[][-9/%,]*[>\]]"


def is_bare_answer(tokens: Sequence[Token]) -> bool:
    """The last token is the end of the line."""
    typed = tokens[:-1]
    if len(typed) == 1 and typed[0].kind == "word":
        return typed[0].text.lower() in (*YES_WORDS, *NO_WORDS)
    shape = "".join("9" if token.kind == "number" else token.sign or "?" for token in typed)
    return re.fullmatch(_ANSWER_SHAPE, shape) is not None
