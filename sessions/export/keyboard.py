"""Lines in the signs that a keyboard has, so that they survive an editor that does not save in Unicode."""

from probtui.sessions.language.tokens import Token, plain, tokenize

_SPELLINGS = {"⊥": "_|_", "not": "not ", "and": " and ", "or": " or ", "in": " in "}  # other signs are their own
_IN_PROSE = str.maketrans(
    {"⊥": "_|_", "¬": "not ", "∧": "and", "∨": "or", "∈": "in", "→": "->", "←": "<-", "‖": "||", "…": "..."}
    | {"≠": "!=", "≤": "<=", "≥": ">=", "≈": "~", "′": "'"}
)


def typeable(line: str) -> str:
    """Names stay as they are, in whatever script."""
    if line.isascii():
        return line
    if line.startswith("#"):
        return plain(line.translate(_IN_PROSE))
    for token in reversed(tokenize(line)):
        if token.kind == "symbol" and not line[token.start : token.end].isascii():
            line = _respelled(line, token)
    return line


def _respelled(line: str, token: Token) -> str:
    before, sign, after = line[: token.start], _SPELLINGS.get(token.sign, token.sign), line[token.end :]
    if token.sign == "⊥" or sign.startswith(" "):
        return f"{before.rstrip()} {sign.strip()} {after.lstrip()}"
    return before + sign + after
