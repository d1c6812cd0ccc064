"""Driving the app with real key presses."""

import asyncio

from support import started
from textual import events

from probtui.tui.app.main import ProbApp

SIZES = [(80, 24), (200, 60)]


class Driver:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    async def settle(self):
        calm = 0
        while calm < 3:
            await self.pilot.pause()
            calm = 0 if self.app.busy else calm + 1

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def type(self, line):
        await self.pilot.press(*line)
        await self.press("enter")

    async def click(self, text, within=None):
        """Click on the first place where the text shows."""
        left, top, width, height = self.app.screen.query_one(within).region if within else (0, 0, *self.app.size)
        rows = [row[left : left + width] for row in self.text.splitlines()[top : top + height]]
        y = next(y for y, row in enumerate(rows) if text in row)
        await self.pilot.click(offset=(left + rows[y].index(text), top + y))
        await self.settle()

    async def rush(self, *keys):
        """Keys that arrive together, as from a fast typist or a slow connection."""
        for key in keys:
            character = key if len(key) == 1 else None
            self.app.post_message(events.Key("space" if key == " " else key, character))
        await self.settle()

    @property
    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def text(self):
        return "\n".join(strip.text.rstrip() for strip in self.strips)


def drive(script, *setup, size=SIZES[0], make=None, **options):
    async def main():
        app = make() if make else ProbApp(started(*setup), **options)
        async with app.run_test(size=size) as pilot:
            driver = Driver(app, pilot)
            await driver.settle()
            await script(driver)

    asyncio.run(main())
