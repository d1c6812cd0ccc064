"""The working for draws from an urn."""

import pytest
from marker import marked

URN = ["First, Second, Third ~ draw({red: 3, blue: 5})"]
BRIDGE = ["C1..C13 ~ draw({spades: 13, hearts: 13, diamonds: 13, clubs: 13})"]
TWO_URNS = [
    "var Box in {left, right}",
    "P(Box) = uniform",
    "A1..A6 | left ~ draw({red: 6, blue: 2})",
    "A1..A6 | right ~ draw({red: 3, blue: 5})",
]
CASES = {
    "tree": [*URN, "P(First=red | Second=red)"],
    "what is left": [*URN, "P(Second | First=red)"],
    "symmetry": [*BRIDGE, "P(C2=hearts | C13=hearts, C7=spades)"],
    "one suit": [*BRIDGE, "P(C1 = C2 = C3 = C4 = C5)"],
    "complement": [*BRIDGE, "P(C1=hearts or C2=hearts or C3=hearts or C4=hearts or C5=hearts)"],
    "counting": [*BRIDGE, "P(count(hearts) = 5)"],
    "a draw given a count": [*BRIDGE, "P(C1=hearts | count(hearts) = 5)"],
    "put back": ["A1..A10 ~ draw({red: 3, blue: 5}, replace=true)", "P(count(red) = 2)"],
    "which urn": [*TWO_URNS, "P(left | A1=red, A2=red)"],
    "either urn": [*TWO_URNS, "P(count(red) = 3)"],
    "a child": [*BRIDGE, "var Win", "P(win | C13) = <0.9, 0.5, 0.2, 0.2>", "P(win | C1=spades)"],
}


@pytest.mark.parametrize("case", CASES)
def test_the_working(case, snapshot):
    assert marked("new", *CASES[case]) == snapshot


def test_the_counts_keep_their_digits_as_the_urn_shrinks():
    assert "3/8 · 2/7 · 1/6" in marked("new", *URN, "P(First=red, Second=red, Third=red)")
    assert "13/52 · 12/51 · 11/50 · 10/49 · 9/48" in marked("new", *CASES["one suit"])
