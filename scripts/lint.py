"""Runs ruff, strict mypy and the import contracts, on any system.

setuptools maps `core/` to `probtui.core` and so on, but static tools need to see the folders inside the package. Links
would not survive a clone on Windows, so those tools get a copy.
"""

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
STAGE = ROOT / "build" / "lint"
FOLDERS = ("core", "sessions", "tui")
IMPORT_LINTER = "from importlinter.cli import lint_imports_command; lint_imports_command()"


def stage() -> None:
    shutil.rmtree(STAGE / "probtui", ignore_errors=True)
    caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "probtui", STAGE / "probtui", ignore=caches)
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, STAGE / "probtui" / folder, ignore=caches)
    shutil.copy(ROOT / "pyproject.toml", STAGE)


def passes(folder: Path, *arguments: str) -> bool:
    done = subprocess.run(
        [sys.executable, "-X", "utf8", *arguments], cwd=folder, stdout=subprocess.PIPE, encoding="utf-8"
    )
    report = done.stdout.replace("\\", "/") if sys.platform == "win32" else done.stdout
    for name in FOLDERS:  # so that each path is that of the real file
        report = report.replace(f"probtui/{name}/", f"{name}/")
    print(report, end="")
    return done.returncode == 0


def main() -> int:
    stage()
    verdicts = [
        passes(ROOT, "-m", "ruff", "check"),
        passes(ROOT, "-m", "ruff", "format", "--check"),
        passes(STAGE, "-m", "mypy"),
        passes(STAGE, "-c", IMPORT_LINTER),
    ]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
