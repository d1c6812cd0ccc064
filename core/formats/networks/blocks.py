"""The syntax that BIF, Hugin and Netica files share: quoted strings, comments, and blocks of `name = value;`."""

import re
from dataclasses import dataclass, field

from probtui.core.base.errors import ProbError
from probtui.core.formats.networks.network_builder import NetworkBuilder, excerpt

C_COMMENTS = r"(?<!\w:)//[^\n]*|/\*.*?(?:\*/|\Z)"
_STRING = r'"((?:[^"\\]|\\.)*+)"'
_ESCAPE = re.compile(r'\\(["\\])|\\\n\s*')  # a quote, a backslash, or a line that continues
# Netica can lose a `;` in a comment, so a value also ends where the next statement begins.
_STATEMENT = re.compile(
    r"""\s*+(?:
        (?P<name>\w++) \s*+ = \s*+ (?:
            (?P<nested>\w*+ \s*+ \{)                        # nodefont = font {
          | (?P<value>
                \( [^;{}=]* \) (?= \s*+ \w++ \s++ \w++ \s*+ \{)    # a list, and then `visual V1 {`
              | (?: [^;{}=A-Za-z_]++ | = | \w++ (?! \s*+ = (?!=)) )*+ (?!\{)    # all before the next `name =`
            )
        )
      | (?P<head>[^;{}=]*+) \{
      | (?P<close>\})
      | ;
    )""",
    re.VERBOSE,
)


class Masked:
    """The text without comments, and with a plain word for each quoted string, so that what is left splits simply."""

    def __init__(self, text: str, comments: str) -> None:
        self.strings: dict[str, str] = {}
        self.text = text
        has_c_comment = "/" in text and ("//" in text or "/*" in text)  # one character is the quickest to look for
        if has_c_comment or '"' in text or "%" in text:  # much faster than the search that it may spare
            self.text = re.sub(f"{_STRING}|{comments}", self._mask, text, flags=re.DOTALL)

    def _mask(self, match: re.Match[str]) -> str:
        line_breaks = "\n" * match[0].count("\n")
        if match[1] is not None:
            word = f"\0{len(self.strings)}"
            self.strings[word] = _ESCAPE.sub(r"\1", match[1])
            return f" {word} {line_breaks}"
        if match[0].startswith("/*") and not match[0].endswith("*/"):
            return "/* is never closed"  # no statement reads so, and the parser will quote it
        return f" {line_breaks}"

    def unmasked(self, words: list[str]) -> list[str]:
        return [self.strings.get(word, word) for word in words] if self.strings else words

    def words(self, text: str) -> list[str]:
        return self.unmasked(flat(text).split())

    def excerpt(self, text: str) -> str:
        """The start of some masked text, to quote in a message."""
        return excerpt(" ".join(self.unmasked(excerpt(text).split())))


def flat(text: str) -> str:
    """A list, or a list of lists, as words apart by spaces."""
    return text.replace("(", " ").replace(")", " ").replace(",", " ")


def start_of_rest(text: str, position: int) -> int:
    """Where the text goes on, after any space at this position."""
    return len(text) - len(text[position:].lstrip())


@dataclass
class Block:
    """`head { name = value; … }`. Names are in lower case."""

    head: str
    place: int
    values: dict[str, str] = field(default_factory=dict)
    names: list[tuple[str, int]] = field(default_factory=list)  # with their places, and with any repeats
    blocks: list["Block"] = field(default_factory=list)

    def value(self, name: str) -> str:
        return self.values.get(name, "").strip()


def parse_blocks(masked: Masked, builder: NetworkBuilder) -> list[Block]:
    text = masked.text
    top = Block("", 0)
    open_blocks = [top]
    position, end = 0, len(text.rstrip())
    while position < end:
        statement = _STATEMENT.match(text, position)
        block = open_blocks[-1]
        if not statement or (block is top and (statement["close"] or statement["name"])):
            builder.place = start_of_rest(text, position)
            raise ProbError(f"cannot read this: {masked.excerpt(text[position:])}", "check the braces and semicolons")
        position = statement.end()
        if statement["value"] is not None:
            name = statement["name"].lower()
            block.values[name] = statement["value"]
            block.names.append((name, statement.start("name")))
        elif statement["close"]:
            open_blocks.pop()
        elif statement["nested"] or statement["head"] is not None:
            part = "name" if statement["nested"] else "head"
            inner = Block(statement[part].strip(), statement.start(part))
            block.blocks.append(inner)
            open_blocks.append(inner)
    if len(open_blocks) > 1:
        builder.place = open_blocks[-1].place
        raise ProbError("this block is never closed", "the file may be cut short")
    return top.blocks
