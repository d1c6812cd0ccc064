"""The app's theme, which belongs to the user and not to any session."""

from contextlib import suppress

from probtui.sessions.storage.places import state_folder

THEME_NAMES = ("dark", "light")


def remembered_theme() -> str:
    """The first of the themes, unless another was stored and can be read."""
    with suppress(OSError, ValueError):
        name = (state_folder() / "theme").read_text(encoding="ascii").strip()
        if name in THEME_NAMES:
            return name
    return THEME_NAMES[0]


def remember_theme(name: str) -> bool:
    """Returns whether it could be stored."""
    with suppress(OSError):
        (state_folder() / "theme").write_text(f"{name}\n", encoding="ascii")
        return True
    return False
