"""What a plain question may import. Each module costs start-up about a fifth of a millisecond, and they add up."""

import subprocess
import sys

import pytest

from probtui.core.base.lazy import LazyModule, on_first_use

# To keep a new module off this list, name it in its package's `on_first_use` (see core/base/lazy.py).
ALLOWED = {
    "core.base": (
        "errors expression files function_table graph immutable lazy limits number_types numbers persistent "
        "progress words"
    ),
    "core.derivation": "board",
    "core.document": "answers figures step values",
    "core.formats": "",
    "core.inference": "arithmetic contraction grounding ordering plan problem queries",
    "core.methods": "asking exact method registry",
    "core.models": "bayes_net model",
    "core.probability": (
        "cells conditional cpd draws events evidence names observations potential query spans standing urn variable"
    ),
    "sessions": "session state",
    "sessions.commands": "command context registry usage using",
    "sessions.commands.asking": "calculating queries",
    "sessions.commands.editing": "declaring editor table_syntax tables",
    "sessions.commands.files": "loading scripts",
    "sessions.examples": "",
    "sessions.language": (
        "conditions constants grammar lookahead namer parser quantity_resolver reader resolver spellings "
        "statistic_names syntax tokens"
    ),
    "sessions.storage": "changes history inputs record replay script",
    "sessions.views": "as_json document notation result",
    "tui": "launch lazy",
    "tui.cli": "main running",
    "tui.render": "ascii blocks claims grid printer spans",
}
LIBRARIES = {"click", "numpy", "probtui"}
SLOW_STANDARD_MODULES = {"asyncio", "difflib", "gzip", "hashlib", "json", "logging", "random", "subprocess", "tempfile"}

_SCRIPT = """
import os, sys

before = set(sys.modules)

def report(status):
    print(status, *set(sys.modules) - before, file=sys.stderr)
    sys.exit()

os._exit = report
from probtui.tui.launch import launch
launch()
"""


def imported_by(*arguments, printing, piped=""):
    command = [sys.executable, "-c", _SCRIPT, *arguments]
    done = subprocess.run(command, input=piped, capture_output=True, encoding="utf-8", check=True)
    status, *modules = done.stderr.split()
    assert status == "0"
    assert printing in done.stdout
    return set(modules)


@pytest.fixture(scope="module")
def imported():
    return imported_by("ask", "train", "P(Rain | delayed)", printing="98/213")


def test_a_plain_question_imports_only_the_listed_modules(imported):
    allowed = {f"probtui.{package}.{name}" for package, names in ALLOWED.items() for name in names.split()}
    packages = {"probtui", "probtui.core", *(f"probtui.{package}" for package in ALLOWED)}
    assert {module for module in imported if module.startswith("probtui")} - packages == allowed


def test_a_plain_question_imports_no_slow_library(imported):
    libraries = {module.partition(".")[0] for module in imported}
    assert libraries - sys.stdlib_module_names == LIBRARIES
    assert not libraries & SLOW_STANDARD_MODULES


def test_piped_lines_that_observe_import_nothing_for_facts_or_series():
    modules = imported_by("repl", "train", piped="observe delayed\nP(Rain)\n", printing="98/213")
    seldom_needed = ["core.models.facts", "core.formats.series", "core.inference.forward_backward"]
    assert not modules & {f"probtui.{name}" for name in seldom_needed}


def test_the_command_line_s_help_does_not_wait_for_numpy():
    script = "from probtui.tui.cli.main import main; import sys; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_lazy_module_is_imported_at_its_first_use(tmp_path, monkeypatch):
    (tmp_path / "seldom_needed.py").write_text("ANSWER = 42")
    monkeypatch.syspath_prepend(tmp_path)
    module = LazyModule("seldom_needed")
    assert "seldom_needed" not in sys.modules
    assert module.ANSWER == 42
    module.ANSWER = 43
    assert sys.modules.pop("seldom_needed").ANSWER == 43


def test_a_package_defers_only_the_modules_that_it_names():
    find = on_first_use("json", "decoder")
    assert find("decoder").JSONDecoder().decode("[1]") == [1]
    with pytest.raises(AttributeError, match="encoder"):
        find("encoder")
