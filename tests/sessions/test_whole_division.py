"""`%`, `mod` and `//` are shown as they were typed."""

import pytest
from support import cli, run

from probtui import Session


@pytest.mark.parametrize(
    ("line", "value"),
    [("10 % 3", 1), ("7 // 2", 3), ("10 mod 4", 2), ("(1 + 9) % 4", 2), ("9 − (7 // 2)", 6), ("(10 % 4) // 2", 1)],
)
def test_the_title_and_the_working_show_the_operation(line, value):
    session = Session()
    result = run(session, line)
    assert (result.answer.title, result.value) == (line, value)
    working = cli(piped=f"{line}\nsteps\n").stdout
    assert f"{line} = {value}" in working
    assert "agrees" in working
