import pytest
from marker import marked


@pytest.mark.parametrize(
    "lines",
    [
        ("load train", "observe delayed", "scenario late", "retract", "compare P(heavy)"),
        ("load student", "impact P(i1 | g3, d1)"),
        ("load train", "sensitivity P(heavy | delayed) top=3"),
        ("load burglary", "sensitivity P(a) top=2"),
    ],
    ids=lambda lines: lines[-1],
)
def test_the_working(lines, snapshot):
    assert marked(*lines) == snapshot
