"""A file's bytes and text, wherever it is kept and whether or not it is gzipped."""

import gzip
import io
import stat
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, TYPE_CHECKING, Any

from charset_normalizer import from_bytes

from mining.errors import InputError
from mining.formats import limits
from mining.formats.options import Question

if TYPE_CHECKING:
    from django.core.files import File

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "utf-16-le": "Unicode (UTF-16, no byte order mark)",
    "cp1252": "Western European (Windows)",
    "mac-roman": "Western European (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp949": "Korean",
}


@dataclass
class Source:
    name: str
    size: int
    opener: Callable[[], IO[bytes]]
    position: int = 0
    """How far into the stored bytes the current reading is."""
    most: int = limits.STREAMED.unpacked
    """The bytes that it may unpack to."""

    @classmethod
    def at(cls, path: str | Path) -> "Source":
        file = Path(path)
        try:
            status = file.stat()
        except FileNotFoundError:
            raise InputError(f"There is no file at {file}.") from None
        except OSError as error:
            raise InputError(f"{file} cannot be read: {error.strerror}.") from error
        if stat.S_ISDIR(status.st_mode):
            raise InputError(f"{file} is a folder. Name the files in it, as in {file / '*.csv'}.")
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{file} is a pipe or a device. Save it as a file first.")
        return cls(file.name, status.st_size, lambda: file.open("rb"))

    @property
    def stem(self) -> str:
        name = self.name[:-3] if self.name.lower().endswith(".gz") else self.name
        return Path(name).stem

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        try:
            with self.opener() as stored:
                yield io.BufferedReader(_Unpacked(self, stored), limits.MB // 4)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{self.name} cannot be read: {error}.") from error

    @contextmanager
    def text(self, encoding: str, *, named: bool) -> Iterator[IO[str]]:
        """Under an encoding that the user named, a bad byte becomes a damaged character."""
        with self.binary() as stream:
            try:
                text = io.TextIOWrapper(stream, encoding, "replace" if named else "strict", "")
            except LookupError as error:
                raise self._ask(f"“{encoding}” is not the name of an encoding.") from error
            try:
                yield text
            except UnicodeError as error:
                raise self._ask(f"Part of {self.name} is not valid {encoding}.") from error

    def encoding(self) -> str:
        """Judged on the first stretch that is not ASCII, since ASCII fits them all."""
        with self.binary() as stream:
            while (data := stream.read(limits.MB)) and data.isascii():
                pass
            # End on a whole character.
            while data[-1:] > b"\x7f" and len(data) < 2 * limits.MB and (more := stream.read(2)):
                data += more
        if data.count(0) < len(data) / 10:
            # Too few for UTF-16, but enough to make a short file of UTF-8 look garbled.
            data = data.replace(b"\0", b" ")
        matches = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"])
        # Nothing is valid UTF-8 by chance, though a short file may score better as Windows-1252.
        match = min(matches, key=lambda it: it.encoding != "utf_8", default=None)
        if match is None:
            raise self._ask(f"{self.name} is not text in UTF-8, UTF-16 or Windows-1252.")
        return match.encoding.replace("_", "-")

    @staticmethod
    def _ask(cause: str) -> Question:
        return Question("encoding", f"{cause} Which encoding was the file saved in?", ENCODINGS)


@contextmanager
def saved(upload: "File[bytes]") -> Iterator[Path]:
    """A temporary copy under the upload's own name, which messages quote."""
    name = Path(upload.name or "upload").name
    with TemporaryDirectory() as folder:
        # A file system counts a name in bytes, and a browser in characters.
        path = Path(folder, name.encode(errors="replace")[-200:].decode(errors="ignore"))
        with path.open("wb") as copy:
            copy.writelines(upload.chunks())
        yield path


class _Unpacked(io.RawIOBase):
    def __init__(self, source: Source, stored: IO[bytes]) -> None:
        packed = stored.read(2) == b"\x1f\x8b"
        stored.seek(0)
        self.stream = gzip.GzipFile(fileobj=stored, mode="rb") if packed else stored
        self.source, self.stored, self.count = source, stored, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.stream.read(len(buffer))
        buffer[: len(data)] = data
        self.count += len(data)
        self.source.position = self.stored.tell()
        name, size, most = self.source.name, self.source.size, self.source.most
        if max(self.count, size) > most:
            raise InputError(f"{name} unpacks to more than {limits.in_words(most)}. Split it.")
        if self.count > max(limits.SMALL_BYTES, limits.PACKING * self.source.position):
            raise InputError(
                f"{name} unpacks to more than {limits.PACKING} times its size, as only a file that "
                "repeats itself does. Unpack it, and check what it holds."
            )
        return len(data)
