"""Files for training elsewhere: Hugging Face, PaddleNLP and chat JSON Lines."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from annotator.domain.choices import lineage, root_of
from annotator.domain.studies.schemes import SchemeTree, in_language
from annotator.formats.datasets.writers.posts import (
    TURN_FIELDS,
    Export,
    post_fields,
    write_lines,
    write_table,
)
from annotator.formats.posts.readers.training_sets import PADDLE_SPLITS
from annotator.formats.posts.records import Row

CARD = """
# {name}

Posts labelled in Pathways with the scheme “{scheme}”. Dataset hash (SHA-256): `{digest}`.

| Split | Posts |
|---|---|
{counts}

`sentences` has a row for each labelled unit, and `posts` a row for each post. A label implies its
parent. An empty list means “no label” only where `status` is `final`.

| Label | Name |
|---|---|
{labels}

## Care

People in distress wrote these texts. Identifiers are masked and authors have pseudonyms, but a
quoted post can still be found by searching for it. The labels are no diagnosis. Share the data
only as its ethics approval allows.
"""


def _in_split(export: Export, split: str) -> Iterator[Row]:
    return (post for post in export.posts() if post["split"] == split)


def write_huggingface(export: Export, path: Path) -> None:
    counts = Counter(post["split"] for post in export.posts())
    posts = post_fields(export)
    units = {name: posts[name] for name in ("id", "author", "language", "status", *TURN_FIELDS)}
    units |= {field.name: field.type for field in posts["units"].value_type}
    configs = []
    for name, fields in (("sentences", units), ("posts", posts)):
        (path / name).mkdir(parents=True)
        files = [
            {"split": split, "path": f"{name}/{split}-00000.parquet"} for split in sorted(counts)
        ]
        configs.append({"config_name": name, "default": name == "sentences", "data_files": files})
        for file in files:
            rows = _in_split(export, file["split"])
            if name == "sentences":
                rows = (post | unit for post in rows for unit in post["units"])
            write_table(rows, fields, path / file["path"])
    tree = export.tree
    card = CARD.format(
        name=export.name,
        scheme=tree.name,
        digest=export.digest,
        counts="\n".join(f"| {split} | {counts[split]} |" for split in sorted(counts)),
        labels="\n".join(f"| `{key}` | {tree.name_of(key, 'en')} |" for key in tree.keys),
    )
    header = yaml.safe_dump({"configs": configs}, sort_keys=False)
    (path / "README.md").write_text(f"---\n{header}---\n{card}", "utf-8")


def write_paddlenlp(export: Export, path: Path) -> None:
    path.mkdir()
    keys = "".join(f"{key}\n" for key in export.tree.keys)
    (path / "label.txt").write_text(keys.replace(".", "##"), "utf-8")
    for stem, split in PADDLE_SPLITS.items():
        with (path / f"{stem}.txt").open("w", encoding="utf-8", newline="") as file:
            for post in _in_split(export, split):
                for unit in post["units"]:
                    paths = sorted({above for key in unit["labels"] for above in lineage(key)})
                    text = re.sub(r"[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]", " ", unit["text"])
                    file.write(f"{text}\t{','.join(paths).replace('.', '##')}\n")
        pairs = (pair for post in _in_split(export, split) for pair in summary_pairs(post))
        write_lines(
            ({"content": text, "title": title} for text, title in pairs), path / f"{stem}.json"
        )
        if not (path / f"{stem}.json").stat().st_size:
            (path / f"{stem}.json").unlink()


def summary_pairs(post: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield what each signed or imported summary rests on, and the summary."""
    for summary in post["summaries"]:
        part = summary["part"]
        units, chains = post["units"], post.get("chains")
        if chains and summary["chain"] < len(chains):
            units = [units[at] for at in chains[summary["chain"]]]
        texts = [unit["text"] for unit in units if part in map(root_of, unit["labels"])]
        yield (" ".join(texts) if part else post["text"]), summary["text"]


def chat_instruction(tree: SchemeTree) -> str:
    labels = "; ".join(f"{label.key} ({in_language(label.name, 'en')})" for label in tree.labels)
    amount = "every label that applies" if tree.multiple else "the one label that applies"
    return f"Reply with a JSON list of the keys of {amount} to the text. The labels: {labels}."


def chat_examples(tree: SchemeTree, posts: Iterator[Row]) -> Iterator[Row]:
    system = {"role": "system", "content": chat_instruction(tree)}
    for post in posts:
        for unit in post["units"]:
            keys = sorted({above for key in unit["labels"] for above in lineage(key)})
            reply = {"role": "assistant", "content": json.dumps(keys, ensure_ascii=False)}
            yield {"messages": [system, {"role": "user", "content": unit["text"]}, reply]}


def write_chat(export: Export, path: Path) -> None:
    write_lines(chat_examples(export.tree, export.posts()), path)
