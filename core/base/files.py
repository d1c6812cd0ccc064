"""Reading files within the size limit, and writing them whole or not at all."""

import io
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path

from probtui.core.base import limits
from probtui.core.base.errors import ProbError, did_you_mean
from probtui.core.base.lazy import chardet, gzip, hashlib, zlib

_CHUNK_BYTES = 2**20
_DIGEST_LENGTH = 16  # hexadecimal digits, as saved sessions hold them
# Hardly any program saves these, and they are easily taken for the Western text that spreadsheets do save.
_RARE_ENCODINGS = ("iso8859-3", "iso8859-4", "mac-latin2", "mac-turkish", "cp775", "cp857", "cp1026", "hp-roman8")

# It is given each file that is read, as stored, so that a session can keep the very bytes behind its answers.
read_observer: ContextVar[Callable[[Path, bytes], None] | None] = ContextVar("read_observer", default=None)


def suffix(path: Path) -> str:
    """The suffix that names the format, in lower case and without any `.gz`."""
    return os.path.splitext(path.name.lower().removesuffix(".gz"))[1]


def read_bytes(path: Path) -> bytes:
    try:
        _require_file(path)
        data = path.read_bytes()
        observe = read_observer.get()
        if observe:
            observe(path, data)
        return _decompressed(data) if _is_compressed(path) else data
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise ProbError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None


def _require_file(path: Path) -> None:
    if path.is_file():
        limits.FILE_BYTES.check(path.stat().st_size)
    elif path.is_dir():
        raise ProbError(f"{path} is a folder, not a file")
    elif path.exists():  # a device or a pipe might never end
        raise ProbError(f"{path} is not an ordinary file")
    else:
        siblings = [sibling.name for sibling in path.parent.iterdir()] if path.parent.is_dir() else []
        raise ProbError(f"there is no file {path}", did_you_mean(path.name, siblings))


def _is_compressed(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _decompressed(packed: bytes) -> bytes:
    """A chunk at a time, so that a small file cannot fill the memory."""
    data = bytearray()
    with gzip.open(io.BytesIO(packed)) as stream:
        for chunk in iter(lambda: stream.read(_CHUNK_BYTES), b""):
            data += chunk
            limits.FILE_BYTES.check(len(data))
    return bytes(data)


def read_text(path: Path) -> str:
    """The file's text, whatever its encoding, with every line ending in a newline character."""
    data = read_bytes(path)
    # All of it is examined, since one accent on the last line can settle the encoding.
    encoding = chardet.detect(data, max_bytes=len(data) + 1, exclude_encodings=_RARE_ENCODINGS)["encoding"]
    text = data.decode(encoding or "utf-8", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def write_text(path: Path, text: str) -> None:
    """Write beside the file and then swap, so that a failure leaves the old one whole."""
    target = path.resolve()
    partial = target.with_name(f".probtui-{os.urandom(6).hex()}")
    data = text.encode("utf-8", errors="replace")
    try:
        with partial.open("xb") as file:
            if target.exists():
                partial.chmod(target.stat().st_mode)
            file.write(gzip.compress(data, mtime=0) if _is_compressed(path) else data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        reason = "its folder does not exist" if not target.parent.is_dir() else error.strerror
        raise ProbError(f"cannot write {path}: {reason}") from None
    finally:
        with suppress(OSError):
            partial.unlink()


def digest_of(data: bytes) -> str:
    """A short SHA-256."""
    return hashlib.sha256(data).hexdigest()[:_DIGEST_LENGTH]


def joint_digest(digests: Mapping[Path, str]) -> str:
    """One digest for several files, from the name and the digest of each."""
    return digest_of(b"".join(os.fsencode(name.as_posix()) + digests[name].encode() for name in sorted(digests)))


def pages_in(folder: Path) -> list[Path]:
    """All that may be a page of a site, relative to its folder."""
    return [page.relative_to(folder) for page in folder.rglob("*") if "htm" in page.suffix.lower() and page.is_file()]


def digest(path: Path) -> str:
    """The digest of a file as it is now, or of all the pages in a folder. Empty if there is nothing to read."""
    with suppress(OSError, ValueError):
        if path.is_dir():
            return joint_digest({page: digest(path / page) for page in pages_in(path)})
        if path.is_file() and path.stat().st_size <= limits.FILE_BYTES.most:
            return digest_of(path.read_bytes())
    return ""
