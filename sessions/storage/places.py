"""Where probtui keeps what it remembers between runs."""

from pathlib import Path


def state_folder() -> Path:
    """The user's state folder, which only they can read."""
    from platformdirs import user_state_path  # noqa: PLC0415 - `ask` keeps no journal, and need not wait

    folder = user_state_path("probtui", appauthor=False)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
