"""From a path to the plain files in it, and from their bytes to text."""

import codecs
import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from compression import zstd
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple
from xml.etree.ElementTree import ParseError

import charset_normalizer
import ijson
from defusedxml import DefusedXmlException
from python_calamine import CalamineError

from annotator.domain.errors import Refusal, gettext_noop
from annotator.formats.posts.records import (
    MAX_FILE_BYTES,
    MAX_LINE_LENGTH,
    MAX_PACKING_RATIO,
    MAX_UNPACKED_BYTES,
    BadRow,
    Place,
    Reading,
    Rejection,
)

ENCODINGS = ["utf_16", "utf_32", "gb18030", "cp950", "cp1252"]
OPENING_LINES = 200
SAMPLE_BYTES = 2**20
DATA_SUFFIXES = {
    *(".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".docx", ".vtt"),
    *(".json", ".jsonl", ".ndjson", ".parquet", ".xml"),
}
DOCUMENT_PARTS = {"xl/workbook.xml", "content.xml", "word/document.xml"}
PACKED_SUFFIXES = {".gz", ".zst", ".zip"}
TOO_LARGE = gettext_noop("The archive unpacks to more than %(most)s MB. Send its files in parts.")
DAMAGE = (
    *(
        zipfile.BadZipFile,
        gzip.BadGzipFile,
        zlib.error,
        zstd.ZstdError,
        EOFError,
        NotImplementedError,
    ),
    *(CalamineError, ParseError, DefusedXmlException, ijson.JSONError),
)


class Source(NamedTuple):
    name: str
    open: Callable[[], IO[bytes]]

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)

    def head(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)


def guarded[T](entries: Iterator[T], name: str) -> Iterator[T]:
    try:
        yield from entries
    except UnicodeError:
        raise Refusal(
            gettext_noop("%(name)s is not all in one encoding. Choose its encoding (--encoding)."),
            name=name,
        ) from None
    except (*DAMAGE, ValueError, OSError) as error:  # pyarrow raises the last two.
        if isinstance(error, PermissionError):
            raise
        raise Refusal(gettext_noop("%(name)s is damaged or incomplete."), name=name) from error


def sources_in(path: Path, name: str, passed_over: list[str]) -> Iterator[Source]:
    """`name` is what its owner calls the file. A folder is read like an archive."""
    if path.is_dir():
        for file in sorted(filter(Path.is_file, path.rglob("*"))):
            if _is_data(inner := file.relative_to(path).as_posix(), passed_over):
                yield from sources_in(file, inner, passed_over)
        return
    if not path.exists():
        raise Refusal(gettext_noop("There is no file called %(name)s."), name=name)
    size = path.stat().st_size
    if size > MAX_FILE_BYTES:
        raise Refusal(gettext_noop("A file can be at most 4 GB. Send it in parts."))
    most = min(MAX_UNPACKED_BYTES, max(size * MAX_PACKING_RATIO, 200 * 2**20))
    yield from _unpacked(Source(name, lambda: path.open("rb")), most, 2, passed_over)


def _is_data(name: str, passed_over: list[str]) -> bool:
    path = PurePosixPath(name.lower())
    if name.endswith("/") or any(part.startswith((".", "__macosx", "~$")) for part in path.parts):
        return False
    # Beside their posts, PaddleNLP lists its labels and our Hugging Face folder repeats the text.
    is_companion = path.stem in ("readme", "license", "licence", "user_id_list")
    is_companion |= path.name == "label.txt" or path.match("sentences/*.parquet")
    if is_companion or path.suffix not in DATA_SUFFIXES | PACKED_SUFFIXES:
        passed_over.append(name)
        return False
    return True


def _unpacked(
    source: Source, most: int, layers_left: int, passed_over: list[str]
) -> Iterator[Source]:
    magic = source.head(4)
    unpack = _gunzip if magic[:2] == b"\x1f\x8b" else _unzstd if magic == b"(\xb5/\xfd" else None
    if not unpack and magic != b"PK\3\4":
        yield source
        return
    if unpack:
        _check_layers(layers_left)
        name = source.name.removesuffix(".gz").removesuffix(".zst")
        inner = Source(name, lambda: io.BufferedReader(_Bounded(source, unpack, most), 2**16))
        yield from _unpacked(inner, most, layers_left - 1, passed_over)
        return
    with source.open() as stream, zipfile.ZipFile(stream) as archive:
        members = sorted(archive.infolist(), key=lambda member: member.filename)
        if sum(member.file_size for member in members) > most:
            raise Refusal(TOO_LARGE, most=most // 2**20)
        if DOCUMENT_PARTS & set(archive.namelist()):
            yield source
            return
        _check_layers(layers_left)
        if any(member.flag_bits & 1 for member in members):
            raise Refusal(gettext_noop("The archive has a password. Unpack it first."))
        for member in members:
            if _is_data(member.filename, passed_over):
                inner = Source(member.filename, partial(archive.open, member))
                yield from _unpacked(inner, most, layers_left - 1, passed_over)


def _check_layers(layers_left: int) -> None:
    if not layers_left:
        raise Refusal(gettext_noop("Archives can be nested two deep at most. Unpack it first."))


def _gunzip(stream: IO[bytes]) -> Any:
    return gzip.GzipFile(fileobj=stream)


def _unzstd(stream: IO[bytes]) -> Any:
    # Reddit's dumps need the largest window.
    return zstd.ZstdFile(stream, options={zstd.DecompressionParameter.window_log_max: 31})


class _Bounded(io.RawIOBase):
    def __init__(self, source: Source, unpack: Callable[[IO[bytes]], Any], most: int) -> None:
        self._packed = source.open()
        self._stream = unpack(self._packed)
        self._most = most

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._stream.tell() > self._most:
            raise Refusal(TOO_LARGE, most=self._most // 2**20)
        return self._stream.readinto(buffer)

    def close(self) -> None:
        self._packed.close()
        super().close()


def encoding_of(source: Source, reading: Reading) -> str:
    if reading.encoding:
        try:
            "".encode(reading.encoding)
        except LookupError:
            raise Refusal(
                gettext_noop("“%(name)s” is not the name of an encoding."), name=reading.encoding
            ) from None
        return codecs.lookup(reading.encoding).name
    with source.open() as stream:
        sample = stream.read(SAMPLE_BYTES)
        sample += b"" if b"\0" in sample else stream.readline(SAMPLE_BYTES)  # End on a character.
    with suppress(UnicodeError):
        if sample[:200].count(0) < 3 and sample.decode():
            return "utf-8"
    matches = charset_normalizer.from_bytes(
        sample, cp_isolation=ENCODINGS, preemptive_behaviour=False, enable_fallback=False
    )
    # A curly quote and the letter after it also make a Chinese character.
    if (best := matches.best()) and (len(matches) == 1 or best.encoding == "cp1252"):
        return codecs.lookup(best.encoding).name
    raise Refusal(
        gettext_noop(
            "The encoding of %(name)s is in doubt. Choose it (--encoding gb18030, big5, "
            "windows-1252 or another), or save the file as UTF-8."
        ),
        name=source.name,
    )


def open_text(source: Source, encoding: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(source.open(), encoding, newline="")


def lines_of(source: Source, encoding: str) -> Iterator[str]:
    """Yield lines with their ends. Files that were joined together have a BOM on any line."""
    with open_text(source, encoding) as stream:
        for number, line in enumerate(iter(partial(stream.readline, MAX_LINE_LENGTH), ""), 1):
            if len(line) == MAX_LINE_LENGTH:
                too_long = Refusal(gettext_noop("A line can be 16 MB long at most."))
                raise BadRow(Rejection(Place(source.name, number), too_long))
            yield line.removeprefix("\ufeff")


def bare_lines(source: Source, encoding: str) -> Iterator[str]:
    return (line.rstrip("\r\n") for line in lines_of(source, encoding))


def opening_lines(source: Source, encoding: str) -> list[str]:
    return list(islice(filter(str.strip, bare_lines(source, encoding)), OPENING_LINES))
