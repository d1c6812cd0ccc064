"""The arrows that the Network pane draws among draws from an urn."""

import probtui
from probtui.tui.render.panes.network_boxes import outline


def drawn(line):
    session = probtui.Session()
    session.run(line).raise_if_failed()
    network = session.state.model
    return outline(network, list(network.tables)).parents


def test_a_few_draws_have_every_arrow():
    assert drawn("A, B, C ~ draw({red: 3, blue: 5})")["C"] == ["A", "B"]


def test_a_whole_hand_is_a_row():
    assert drawn("Card1..Card13 ~ draw({red: 26, black: 26})")["Card13"] == ["Card12"]
