"""The export formats, and writing one so that a partial file is never left in its place."""

import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from annotator.domain.errors import Refusal, gettext_noop
from annotator.formats.datasets.writers import other_tools, posts, tables, training_sets
from annotator.formats.datasets.writers.posts import Export
from annotator.formats.folders import clear_abandoned, held_folder

DRAFT_PREFIX = ".pathways-draft-"


class Format(NamedTuple):
    title: str
    suffix: str  # ".zip" for a folder.
    write: Callable[[Export, Path], None]
    is_final_only: bool = False  # It could not tell "no label" from "not labelled".


FORMATS = {
    "xlsx": Format("Excel", ".xlsx", tables.write_xlsx),
    "csv": Format("CSV", ".csv", tables.write_csv),
    "jsonl": Format("JSON Lines", ".jsonl", posts.write_jsonl),
    "parquet": Format("Parquet", ".parquet", posts.write_parquet),
    "huggingface": Format("Hugging Face", ".zip", training_sets.write_huggingface),
    "paddlenlp": Format("PaddleNLP", ".zip", training_sets.write_paddlenlp, is_final_only=True),
    "label-studio": Format("Label Studio", ".json", other_tools.write_label_studio),
    "doccano": Format("doccano", ".jsonl", other_tools.write_doccano),
    "chat": Format("Chat JSON Lines", ".jsonl", training_sets.write_chat, is_final_only=True),
}


def suffix_of(name: str, *, with_raters: bool) -> str:
    return ".zip" if name == "doccano" and with_raters else FORMATS[name].suffix


def check_format(name: str, *, is_final_only: bool, with_raters: bool) -> None:
    if FORMATS[name].is_final_only and (with_raters or not is_final_only):
        raise Refusal(
            gettext_noop("%(format)s holds final labels only. Choose another format."),
            format=FORMATS[name].title,
        )


def check_destination(path: Path) -> None:
    if not path.parent.is_dir():
        raise Refusal("The folder %(folder)s does not exist.", folder=path.parent)
    if path.is_dir() and any(path.iterdir()):
        raise Refusal("%(path)s is a folder that holds other files.", path=path)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to fill, and put it in place once it is whole."""
    check_destination(path)
    is_stream = (path.exists() and not (path.is_file() or path.is_dir())) or path.is_symlink()
    parent = Path(tempfile.gettempdir()) if is_stream else path.parent
    clear_abandoned(parent, DRAFT_PREFIX)
    with held_folder(parent, DRAFT_PREFIX) as scratch:
        draft = scratch / "draft"
        yield draft
        if is_stream:  # Such as /dev/stdout.
            with draft.open("rb") as source, path.open("wb") as target:
                shutil.copyfileobj(source, target)
        else:
            draft.replace(path)


def write_export(export: Export, name: str, path: Path) -> None:
    """A format that is a folder is zipped if the path ends in .zip."""
    with replacing(path) as draft:
        FORMATS[name].write(export, draft)
        if draft.is_dir() and path.suffix.lower() == ".zip":
            zip_folder(draft.rename(draft.with_name("folder")), draft)


def zip_folder(folder: Path, path: Path, *, is_packed: bool = True) -> None:
    """The same files always give the same bytes."""
    with zipfile.ZipFile(path, "w") as archive:
        for file in sorted(filter(Path.is_file, folder.rglob("*"))):
            entry = zipfile.ZipInfo(file.relative_to(folder).as_posix())
            entry.compress_type = zipfile.ZIP_DEFLATED if is_packed else zipfile.ZIP_STORED
            entry.file_size = file.stat().st_size
            with file.open("rb") as source, archive.open(entry, "w") as target:
                shutil.copyfileobj(source, target)
