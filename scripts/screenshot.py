"""Drives the app and saves its picture for the README."""

import os
import sys
import tempfile
from pathlib import Path

import resvg_py

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from driver import Driver, drive  # noqa: E402 (found through the path above)

PICTURE = ROOT / "docs" / "app.png"
PICTURE_WIDTH = 1800  # pixels
TERMINAL_SIZE = (186, 41)  # wide enough for the three panes to stand side by side


async def take_picture(ui: Driver) -> None:
    await ui.click("delayed", "#posterior")
    await ui.type("P(Rain)")
    await ui.click("Sum the terms", "#transcript")
    await ui.press("right", "down", "right", "down")
    # Textual asks for a web font, and the renderer has only those that are installed.
    svg = ui.app.export_screenshot().replace("Fira Code", "DejaVu Sans Mono")
    PICTURE.write_bytes(bytes(resvg_py.svg_to_bytes(svg_string=svg, width=PICTURE_WIDTH)))


def main() -> None:
    with tempfile.TemporaryDirectory() as state_folder:
        os.environ["XDG_STATE_HOME"] = state_folder  # so that the user's own history is left alone
        drive(take_picture, "load train", size=TERMINAL_SIZE)


if __name__ == "__main__":
    main()
