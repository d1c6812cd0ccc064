"""Files of other programs. Each format's module is imported when its suffix is first met."""

import re
from importlib import import_module
from pathlib import Path

from probtui.core.base.errors import ProbError
from probtui.core.base.files import read_text, suffix
from probtui.core.base.lazy import on_first_use
from probtui.core.base.words import listed
from probtui.core.formats.networks.network_file import NetworkFile
from probtui.core.models.bayes_net import BayesNet

__getattr__ = on_first_use(__name__, "genie_equations", "genie_sums", "hugin_normals", "memory", "writing")

_XMLBIF = dict.fromkeys([".xml", ".xmlbif", ".bifxml", ".xml03", ".xbif"], "xmlbif")
_BOTH = {".bif": "bif", **_XMLBIF, ".net": "hugin", ".xdsl": "genie", ".json": "pgmpy_json"}
READERS = {**_BOTH, ".hugin": "hugin", ".oobn": "hugin", ".dne": "netica", ".dnet": "netica", ".uai": "uai"}
PICTURES = {".dot": "graphviz", ".gv": "graphviz", ".mmd": "mermaid", ".mermaid": "mermaid"}  # of the graph alone
WRITERS = {**_BOTH, ".uai": "uai", **PICTURES}


def read_network(path: Path) -> NetworkFile:
    text = read_text(path)
    reader = import_module(f"{__name__}.{_reader_name(path, text)}")
    contents: NetworkFile = reader.read(path, text)
    return contents


def network_text(network: BayesNet, path: Path) -> str:
    if suffix(path) not in WRITERS:
        raise ProbError(f"the suffix of {path.name} names no format that can be written", _use_one_of(WRITERS))
    writer = import_module(f"{__name__}.{WRITERS[suffix(path)]}")
    return "\n".join(writer.write(network)) + "\n"


def _reader_name(path: Path, text: str) -> str:
    if re.match(r"\s*<", text):  # Weka and SamIam save XML under .bif as well
        return "genie" if re.search(r"<smile\b", text, re.IGNORECASE) else "xmlbif"
    ending = suffix(path)
    if ending in READERS:
        return READERS[ending]
    is_data = ending in (".csv", ".tsv", ".xlsx", ".ods")
    hint = "for a table of data, use `learn`" if is_data else _use_one_of(READERS)
    raise ProbError(f"the suffix of {path.name} names no format of networks", hint)


def _use_one_of(formats: dict[str, str]) -> str:
    suffixes = [".prob", *formats]
    return f"use {listed(suffixes, 'or', most=len(suffixes))}"
