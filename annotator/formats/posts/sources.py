"""From a path to the plain files in it, and from their bytes to text."""

import codecs
import gzip
import io
import zipfile
from collections.abc import Callable, Iterator
from compression import zstd
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

import charset_normalizer

from annotator.domain.errors import Refusal, gettext_noop
from annotator.formats.posts.records import (
    MAX_FILE_BYTES,
    MAX_LINE_LENGTH,
    MAX_PACKING_RATIO,
    MAX_UNPACKED_BYTES,
    Reading,
)

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp1252"]
SAMPLE_BYTES = 2**20
DATA_SUFFIXES = {".csv", ".tsv", ".txt", ".xlsx", ".json", ".jsonl", ".ndjson", ".parquet", ".xml"}
PACKED_SUFFIXES = {".gz", ".zst", ".zip"}
TOO_LARGE = gettext_noop("The archive unpacks to more than %(most)s MB. Send its files in parts.")


class Source(NamedTuple):
    name: str
    open: Callable[[], IO[bytes]]

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)

    def head(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)


def sources_in(path: Path, name: str) -> Iterator[Source]:
    """`name` is what its owner calls the file. A folder is read like an archive."""
    if path.is_dir():
        for file in sorted(path.rglob("*")):
            if file.is_file() and _is_data(inner := file.relative_to(path).as_posix()):
                yield from sources_in(file, inner)
        return
    if not path.exists():
        raise Refusal(gettext_noop("There is no file called %(name)s."), name=name)
    size = path.stat().st_size
    if size > MAX_FILE_BYTES:
        raise Refusal(gettext_noop("A file can be at most 4 GB. Send it in parts."))
    most = min(MAX_UNPACKED_BYTES, max(size * MAX_PACKING_RATIO, 200 * 2**20))
    yield from _unpacked(Source(name, lambda: path.open("rb")), most, layers_left=2)


def _is_data(name: str) -> bool:
    path = PurePosixPath(name.lower())
    # Beside their posts, PaddleNLP lists its labels and our Hugging Face folder repeats the text.
    is_companion = path.name == "label.txt" or path.match("sentences/*.parquet")
    is_hidden = any(part.startswith((".", "__macosx", "~$")) for part in path.parts)
    return path.suffix in DATA_SUFFIXES | PACKED_SUFFIXES and not (is_companion or is_hidden)


def _unpacked(source: Source, most: int, layers_left: int) -> Iterator[Source]:
    magic = source.head(4)
    unpack = _gunzip if magic[:2] == b"\x1f\x8b" else _unzstd if magic == b"(\xb5/\xfd" else None
    if not unpack and magic != b"PK\3\4":
        yield source
        return
    if unpack:
        _check_layers(layers_left)
        name = source.name.removesuffix(".gz").removesuffix(".zst")
        inner = Source(name, lambda: io.BufferedReader(_Bounded(source, unpack, most), 2**16))
        yield from _unpacked(inner, most, layers_left - 1)
        return
    with source.open() as stream, zipfile.ZipFile(stream) as archive:
        members = sorted(archive.infolist(), key=lambda member: member.filename)
        if sum(member.file_size for member in members) > most:
            raise Refusal(TOO_LARGE, most=most // 2**20)
        if {"xl/workbook.xml", "content.xml"} & set(archive.namelist()):
            yield source
            return
        _check_layers(layers_left)
        if any(member.flag_bits & 1 for member in members):
            raise Refusal(gettext_noop("The archive has a password. Unpack it first."))
        for member in members:
            if _is_data(member.filename):
                inner = Source(member.filename, partial(archive.open, member))
                yield from _unpacked(inner, most, layers_left - 1)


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
    matches = charset_normalizer.from_bytes(
        sample, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False
    )
    if not matches:
        raise Refusal(
            gettext_noop("%(name)s is not a text file that can be read."), name=source.name
        )
    # Posts full of emoji look messy to the library, but valid UTF-8 is hardly ever anything else.
    is_wide = sample.count(0) > len(sample) / 20
    return min(matches, key=lambda match: is_wide or match.encoding != "utf_8").encoding


def open_text(source: Source, encoding: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(source.open(), encoding, newline="")


def lines_of(source: Source, encoding: str) -> Iterator[str]:
    """Yield lines with their ends. Files that were joined together have a BOM on any line."""
    with open_text(source, encoding) as stream:
        while line := stream.readline(MAX_LINE_LENGTH):
            if len(line) == MAX_LINE_LENGTH:
                raise Refusal(gettext_noop("%(name)s has a line of over 16 MB."), name=source.name)
            yield line.removeprefix("\ufeff")
