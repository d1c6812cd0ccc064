import pytest
from driver import SIZES, drive

from probtui.sessions import examples
from probtui.sessions.storage.script import read_script

WALKS = {
    "heredity": "heredity family0",
    "pagerank": "pagerank corpus0",
    "surfer": "pagerank corpus0 using sampling n=2000 seed=1",
    "weighting": "walk P(Rain | delayed) using weighting n=500 seed=1",
    "gibbs": "walk P(Rain | delayed) using gibbs n=1000 seed=1",
    "loopy": "walk P(Rain | delayed) using loopy",
    "junction": "walk P(Rain | miss) using junction",
    "smooth": "smooth Weather",
    "viterbi": "viterbi Weather",
    "derivation": "walk P(Rain | delayed)",
}


@pytest.mark.parametrize("size", [SIZES[0], (140, 40)], ids=str)
@pytest.mark.parametrize("name", WALKS)
def test_first_middle_and_last(name, size, snapshot):
    async def script(ui):
        assert ui.text == snapshot(name="first")
        await ui.press("right", "right", "right", "left")
        assert ui.text == snapshot(name="middle")
        await ui.press("end")
        assert ui.text == snapshot(name="last")
        await ui.press("escape")
        assert "Console" in ui.text

    drive(script, "load weather" if "Weather" in WALKS[name] else "load train", size=size, lines=[WALKS[name]])


def test_toggling_a_trait_moves_everyone():
    async def script(ui):
        await ui.press("end")
        assert "0.5106" in ui.text
        await ui.click("Harry", "#picture")
        await ui.press("t")
        assert "■ Harry" in ui.text
        assert "0.5106" not in ui.text
        await ui.press("g", "9", "9", "enter")
        assert "the assignments run from 1 to 27" in ui.text
        await ui.press("space", "space")
        assert "round 0 " not in ui.text

    drive(script, size=(140, 40), lines=["heredity family0"])


def test_a_lesson_plays_forwards_and_backwards(snapshot):
    path = examples.find("lesson-train", ".prob")

    async def script(ui):
        await ui.press("right")
        assert ui.text == snapshot(name="console")
        await ui.press("right", "right")
        assert ui.text == snapshot(name="walk")
        await ui.press(*["right"] * 5)
        assert "98/213" in ui.text
        await ui.press(*["left"] * 6)
        assert "98/213" not in ui.text
        await ui.press("escape")
        await ui.type("P(heavy)")
        assert "P(Rain=heavy) = 1/10" in ui.text

    drive(script, size=(120, 36), lesson=(path, read_script(path)))
