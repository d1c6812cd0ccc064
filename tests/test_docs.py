import re
import runpy

import pytest
from support import ROOT, run

from probtui import Session
from probtui.sessions.views.document import document
from probtui.tui.render import blocks

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def squeezed(text):
    return " ".join(text.split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_and_print_what_the_page_says(page):
    session, text = Session(), page.read_text(encoding="utf-8")
    for kind, body in re.findall(r"```(console|python)\n(.*?)```", text, re.DOTALL):
        if kind == "python":
            exec(body, {})
            continue
        for line in body.splitlines():
            if line.startswith("› "):
                drawn = blocks.draw(document(run(session, line[2:])), 120)
                printed = squeezed(" ".join("".join(part.text for part in row) for row in drawn))
            else:
                assert squeezed(line) in printed
    for link in re.findall(r"\]\(([^)#]+)", text):
        assert (page.parent / link).exists()


def test_the_command_reference_is_current():
    script = runpy.run_path(str(ROOT / "scripts" / "reference.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["reference"](), "run `make docs`"
