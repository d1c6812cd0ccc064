"""What could come next in a line: first the kind of word that fits there, then the words of that kind."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from probtui.core.base.function_table import FUNCTIONS
from probtui.core.base.words import listed, quoted, spelled
from probtui.core.methods import registry
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.names import folded
from probtui.core.probability.spans import states_text
from probtui.sessions import examples
from probtui.sessions.assist.highlighting import LONGEST_LINE
from probtui.sessions.commands import helping
from probtui.sessions.commands.command import Command
from probtui.sessions.commands.registry import BY_WORD
from probtui.sessions.language.statistic_names import SUMMARIES
from probtui.sessions.language.tokens import Token, tokenize
from probtui.sessions.state import SETTINGS
from probtui.sessions.storage.preferences import THEME_NAMES

_MOST_COMPLETIONS = 200  # typing another letter is quicker than scrolling through more
_SHORTEST_INFIX = 2  # characters; a single one is found inside nearly every word
_WORDS_IN_A_NAME = 3  # how far back to look for a variable whose name has spaces
_LISTED_STATES = 5  # beside a variable, on one line of the menu
_NEEDS_QUOTES = re.compile(r"[#\"'=]")  # in a path
_BEFORE_A_FUNCTION = ("+", "-", "*", "/", "**", "(", "[", ",", "=", ":=", "<", ">", "<=", ">=")
_BRACKETS = (("(", ")"), ("{", "}"), ("[", "]"))


class Completion(NamedTuple):
    text: str
    about: str
    start: int  # where in the line the text replaces what was typed


class _Candidate(NamedTuple):
    text: str
    about: str = ""


def complete(
    typed: str,
    network: BayesNet,
    scenarios: Collection[str] = (),
    potentials: Collection[str] = (),
) -> list[Completion]:
    """What could follow the text before the cursor."""
    if len(typed) >= LONGEST_LINE:
        return []
    tokens = tokenize(typed)
    if not tokens or tokens[-1].kind == "comment":
        return []
    is_past_first_word = len(typed) > tokens[0].end
    command = BY_WORD.get(tokens[0].text.lower()) if is_past_first_word else None
    if len(tokens) > 1 and len(typed) > tokens[1].end and f"{tokens[0].text} {tokens[1].text}" in BY_WORD:
        command, tokens = BY_WORD[f"{tokens[0].text} {tokens[1].text}"], tokens[1:]  # a command of two words
    if command and command.takes in ("source", "file") and not any(token.sign == "using" for token in tokens):
        start = tokens[1].start if len(tokens) > 1 else len(typed)
        return _complete_file(typed[start:].strip('"'), start, command)

    before, start = _split_off_stem(tokens, len(typed))
    stem = folded(typed[start:].lstrip('"'))
    candidates = list(dict.fromkeys(_candidates(before, command, network, has_stem=bool(stem))))
    if command and command.takes == "scenario":
        candidates = _scenario_words(before, scenarios)
    candidates += _potential_words(before, command, potentials)
    if _starts_condition(before, command):
        candidates.append(_Candidate("do(", "an intervention"))
    matches = [candidate for candidate in candidates if folded(candidate.text.strip('"')).startswith(stem)]
    if stem and not matches and (not before or before[-1].sign in _BEFORE_A_FUNCTION or _asks(before, command)):
        matches = [function for function in _functions() if folded(function.text).startswith(stem)]
    elif stem and not before:  # commands are in lower case, so a capital is more likely E or Var
        capitals = (function for function in _functions() if not function.text.islower())
        matches = [*(function for function in capitals if function.text.startswith(typed[start:])), *matches]
    if not matches and before and len(stem) >= _SHORTEST_INFIX:
        matches = [candidate for candidate in candidates if stem in folded(candidate.text)]
    found = [Completion(text, about, start) for text, about in matches[:_MOST_COMPLETIONS]]
    return [*found, *_complete_likelihood(typed, tokens, command, network)]


def _functions() -> Iterator[_Candidate]:
    for name, summary in SUMMARIES.items():
        yield _Candidate("E[" if name == "E" else f"{name}(", summary)
    for function in FUNCTIONS:
        yield _Candidate(f"{function.name}(", function.summary)


def _asks(before: Sequence[Token], command: Command | None) -> bool:
    """Whether a command's question starts here."""
    return len(before) == 1 and command is not None and command.name in ("check", "solve", "plot", "compare")


def _is_in_evidence(before: Sequence[Token], command: Command | None) -> bool:
    """Whether conditions stand here: after `observe` or a bar, and not within `do(…)`, a set or a list."""
    signs = [token.sign for token in before]
    bars = [index for index, sign in enumerate(signs) if index > 0 and sign in ("|", "given")]
    if "using" in signs or not (bars or (command and command.name == "observe")):
        return False
    since = signs[bars[-1] :] if bars else signs
    return all(since.count(opener) == since.count(closer) for opener, closer in _BRACKETS)


def _starts_condition(before: Sequence[Token], command: Command | None) -> bool:
    if not before or not _is_in_evidence(before, command):
        return False
    return len(before) == 1 or before[-1].sign in ("|", "given", ",", "and")


def _complete_likelihood(
    typed: str, tokens: Sequence[Token], command: Command | None, network: BayesNet
) -> list[Completion]:
    """After a condition's variable. It has a stem of its own, since `Train li` might also begin a name."""
    before, start = tokens, len(typed)
    if tokens[-1].end == len(typed):
        before, start = tokens[:-1], tokens[-1].start
    if not "likelihood".startswith(typed[start:].lower()):
        return []
    for first in range(max(len(before) - _WORDS_IN_A_NAME, 0), len(before)):
        name = " ".join(token.text for token in before[first:])
        variables = network.names.find_variables(name)
        if variables and _starts_condition(before[:first], command):
            states = listed(variables[0].states, most=_LISTED_STATES)
            return [Completion("likelihood", f"<…> of a report, for {states}", start)]
    return []


def _split_off_stem(tokens: Sequence[Token], cursor: int) -> tuple[Sequence[Token], int]:
    """The tokens before the stem, which is the unfinished name at the cursor, and where the stem starts."""
    before, start = tokens, cursor
    last = tokens[-1]
    if last.end == cursor and last.kind in ("word", "number", "unclosed"):
        before, start = tokens[:-1], last.start
    if len(before) > 1:
        opener, word = before[-2:]
        if word.kind == "word" and not word.sign and opener.sign in ("=", "!=", "(", ",", "|"):
            return before[:-1], word.start  # the first word of a name such as `on time`
    return before, start


def _candidates(
    before: Sequence[Token], command: Command | None, network: BayesNet, has_stem: bool
) -> Iterable[_Candidate]:
    """All that fits after these tokens, whatever the stem is."""
    if not before:
        return _first_words()
    signs = [token.sign for token in before]
    takes = command.takes if command else ""
    if command and command.methods and signs[-1] == "using":
        return map(_Candidate, command.methods)
    if takes == "topic":
        return map(_Candidate, helping.SUBJECTS) if len(before) == 1 else []
    if takes == "theme":
        return map(_Candidate, THEME_NAMES) if len(before) == 1 else []
    if takes == "setting":
        return _setting_words(before)
    if not command and len(before) > 1 and before[-1].text == "~" and "(" not in signs and ":=" not in signs:
        from probtui.core.probability.distributions.catalogue import usages  # noqa: PLC0415 - not for the first paint

        return [_Candidate(f"{name}(", arguments) for name, arguments in usages().items()]
    if signs[-1] == "using":
        return [_Candidate(name, registry.method(name).summary) for name in registry.NAMES]
    if "using" in signs and signs.count("[") == signs.count("]"):
        method_name = before[signs.index("using") + 1].text
        return _option_words(method_name, before[-2].text) if signs[-1] == "=" else _method_options(method_name)
    if signs[-1] == ")" and signs.count("(") == signs.count(")"):
        return [_Candidate("using", "choose a method")] if has_stem else []
    return _model_words(before, takes, network, has_stem)


def _scenario_words(before: Sequence[Token], scenarios: Collection[str]) -> list[_Candidate]:
    if len(before) == 1:
        return [_Candidate("use", "go back to a scenario"), _Candidate("drop", "forget one")] if scenarios else []
    is_at_name = before[-1].text in ("use", "drop", ",")
    return [_Candidate(spelled(name), "a scenario") for name in scenarios if is_at_name]


def _first_words() -> Iterator[_Candidate]:
    yield _Candidate("P(", "a probability")
    for word, command in BY_WORD.items():
        if word == command.name:  # not an alias
            yield _Candidate(word, command.summary)


def _setting_words(before: Sequence[Token]) -> Iterable[_Candidate]:
    """After `set` a setting, and after the setting its values."""
    match before:
        case [_]:
            return map(_Candidate, SETTINGS)
        case [_, setting]:
            return map(_Candidate, SETTINGS.get(setting.text, []))
    return []


def _method_options(name: str) -> list[_Candidate]:
    if name not in registry.NAMES:
        return []
    return [_Candidate(f"{option.name}=") for option in registry.method(name).options]


def _option_words(method: str, name: str) -> list[_Candidate]:
    options = registry.method(method).options if method in registry.NAMES else ()
    return [_Candidate(word) for option in options if option.name == name for word in option.words]


def _model_words(before: Sequence[Token], takes: str, network: BayesNet, has_stem: bool) -> Iterator[_Candidate]:
    """The variables and states that fit after these tokens."""
    owner = _variable_awaiting_state(before, network)
    if owner:
        for state in network[owner].variable.states:
            yield _Candidate(spelled(state), owner)
    elif _expects_name(before, takes):
        for table in network:
            if table.role != "utility":
                yield _Candidate(spelled(table.name), states_text(table.variable, _LISTED_STATES))
            elif _may_name_a_utility(before, takes):
                yield _Candidate(spelled(table.name), "a utility")
        if has_stem and takes != "variable":
            yield from _unambiguous_states(network)


def _potential_words(before: Sequence[Token], command: Command | None, names: Collection[str]) -> list[_Candidate]:
    if not command or not before:
        return []
    is_operand = command.name == "factor" and before[-1].sign in ("=", "*", "(")
    is_subject = len(before) == 1 and command.name in ("potential", "show", "delete", "forget", "rename")
    return [_Candidate(spelled(name), "a potential") for name in names] if is_operand or is_subject else []


def _may_name_a_utility(before: Sequence[Token], takes: str) -> bool:
    """It can be shown, edited or pointed at, but it is no part of an event."""
    is_its_own_line = len(before) == 1 and before[0].text == "utility"
    return is_its_own_line or before[-1].sign == "->" or (takes == "variable" and before[-1].sign not in ("|", "("))


def _variable_awaiting_state(before: Sequence[Token], network: BayesNet) -> str | None:
    """The variable whose state comes next, as after `train=` or within `Rain in {`."""
    signs = [token.sign for token in before]
    relation = len(before) - 1  # where the `=`, `!=` or `in` should be
    if signs.count("{") > signs.count("}"):
        last_brace = max(index for index, sign in enumerate(signs) if sign == "{")
        relation = last_brace - 1
    if relation < 1 or signs[relation] not in ("=", "!=", "in"):
        return None
    for first in range(max(relation - _WORDS_IN_A_NAME, 0), relation):  # the longest name first
        name = " ".join(token.text for token in before[first:relation])
        found = network.names.find_variables(name)
        if found:
            return found[0].name
    return None


def _expects_name(before: Sequence[Token], takes: str) -> bool:
    signs = [token.sign for token in before]
    follows_operand = len(before) > 1 and signs[-1] in ("", ")")  # a name or a number has no sign
    if follows_operand:
        return False
    in_brackets = signs.count("(") > signs.count(")") or (signs.count("[") > signs.count("]") and before[0].text == "E")
    follows_edge = signs[-2:] == ["-", "-"]
    return in_brackets or follows_edge or takes in ("event", "variable") or signs[-1] in ("->", "⊥", "[", "|", ",")


def _unambiguous_states(network: BayesNet) -> Iterator[_Candidate]:
    """The states that only one variable has, which may be written without it."""
    owners = network.names.owners
    for variable in (table.variable for table in network if table.role != "utility"):
        for state in variable.states:
            if len(owners.get(folded(state), ())) == 1:
                yield _Candidate(spelled(state), variable.name)


def _complete_file(stem: str, start: int, command: Command) -> list[Completion]:
    """The bundled examples, then the user's own files."""
    found = [example for example in _examples_for(command) if example.text.startswith(stem)]
    found.extend(islice(_paths(stem), _MOST_COMPLETIONS))
    return [Completion(text, about, start) for text, about in found[:_MOST_COMPLETIONS]]


def _examples_for(command: Command) -> list[_Candidate]:
    if command.takes != "source":
        return []
    if command.name == "load":
        return [_Candidate(name, summary) for name, summary in examples.summaries().items()]
    return [_Candidate(name) for name in examples.TABLES.get(command.name, ())]


def _paths(stem: str) -> Iterator[_Candidate]:
    folder, slash, name = stem.rpartition("/")
    try:
        entries = sorted(Path(folder + slash).expanduser().iterdir())
    except (OSError, RuntimeError, ValueError):  # no such folder, no such user's home, or a NUL in the path
        return
    for entry in entries:
        is_hidden = entry.name.startswith(".") and not name
        if is_hidden or not entry.name.startswith(name):
            continue
        path = folder + slash + entry.name
        if entry.is_dir():
            path += "/"
        yield _Candidate(quoted(path) if _NEEDS_QUOTES.search(path) else path)
