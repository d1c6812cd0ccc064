"""A quiz, taken with real key presses."""

from driver import drive


def test_bare_answers_retries_and_the_score():
    async def script(driver):
        await driver.type("0.0441")
        assert "2 tries left" in driver.text
        assert "49/787" not in driver.text
        await driver.type("6.2%")
        assert "Question 2 of 2" in driver.text
        await driver.type("skip")
        assert "Final score: 1 of 2" in driver.text

    drive(script, "load train", "quiz bayes n=2 seed=1")
