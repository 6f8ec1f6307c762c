"""Checks against real outside programs on loopback, which are too heavy for the tests."""

import json
import os
import socket
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

from annotator.formats.datasets.writers.posts import write_lines
from benchmarks.corpora import json_lines
from benchmarks.homes import scratch_home
from inference.language_models.lora import DEFAULT_BASE
from inference.screen.statements import EXAMPLES_FOLDER, statements

_THROUGH_LABEL_STUDIO = """
import json, sys, tempfile
sys.path.insert(0, sys.argv[1])
from time_label_studio import label_studio, postgres
config = '<View><Labels name="label" toName="text" choice="multiple"><Label value="b.labeling"/><Label value="c"/></Labels><Text name="text" value="$text"/></View>'
with tempfile.TemporaryDirectory() as folder, postgres(folder), label_studio(folder) as call:
    project = call("POST", "/api/projects", json={"title": "posts", "label_config": config}).json()["id"]
    call("POST", f"/api/projects/{project}/import", json=json.load(open(sys.argv[2])))
    open(sys.argv[2], "wb").write(call("GET", f"/api/projects/{project}/export?exportType=JSON&download_all_tasks=true").content)
"""


def label_studio_round_trip(data):
    sentences = {"😀好累。": ["c"], "👨‍👩‍👧 We left.": [], "Soy un inútil 😭": ["b.labeling", "c"]}
    text = "\n".join(sentences)
    units = [
        {"start": text.index(one), "end": text.index(one) + len(one), "text": one, "labels": keys}
        for one, keys in sentences.items()
    ]
    with scratch_home() as pathways:
        first, tasks, last = (
            pathways.folder / name for name in ("in.jsonl", "tasks.json", "out.jsonl")
        )
        write_lines([{"id": "1", "text": text, "units": units}], first)
        pathways("import_posts", first, "--project", "there")
        pathways(
            "export_dataset", "--project", "there", "--format", "label-studio", "--output", tasks
        )
        subprocess.run(
            [
                os.environ["LABEL_STUDIO_PYTHON"],
                "-c",
                _THROUGH_LABEL_STUDIO,
                data.parent / "peers",
                tasks,
            ],
            check=True,
        )
        pathways("import_posts", tasks, "--project", "back")
        pathways("export_dataset", "--project", "back", "--format", "jsonl", "--output", last)
        [back] = json_lines(last)
        return {
            "is_its_export": "inner_id" in json.loads(tasks.read_bytes())[0],
            "is_intact": (back["text"], back["units"]) == (text, units),
        }


@contextmanager
def _served(model):
    """Needs `transformers[serving]`."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    words = [
        Path(sys.executable).with_name("transformers"),
        "serve",
        model,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    with subprocess.Popen(words, stdout=sys.stderr) as server:
        try:
            while server.poll() is None:
                try:
                    urlopen(f"http://127.0.0.1:{port}/health")
                    break
                except OSError:
                    time.sleep(1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def ask_for_everything():
    """Run inside the home: suggest labels for the open posts, and summarise one final post."""
    from annotator.actions.learning.suggestions import SUGGEST
    from annotator.actions.operations.jobs import create_job
    from annotator.actions.pathways import SUMMARISE
    from annotator.models import Prediction, Study, Summary
    from annotator.pipelines.operations.running import run_job
    from annotator.pipelines.posts.screening import screen_study

    screen_study(study := Study.objects.get())
    Prediction.objects.all().delete()
    Summary.objects.exclude(state="imported").delete()
    study.items.filter(pk=study.items.earliest("pk").pk).update(needs_summary=True)
    for kind in (SUGGEST, SUMMARISE):
        run_job(create_job(kind, study).pk)
    return {
        name: Counter(failure or "answered" for failure in rows.values_list("failure", flat=True))
        for name, rows in (
            ("labelling", Prediction.objects),
            ("summarising", Summary.objects.exclude(state="imported")),
        )
    }


def small_chat_model(data):
    """Every outcome must be a suggestion, a summary or a named failure."""
    examples = statements(EXAMPLES_FOLDER, "abcd")[:600:40]
    rows = [
        {
            "text": example.text,
            "labels": sorted(example.marks),
            "split": "test" if at % 7 == 6 else "train",
        }
        for at, example in enumerate(examples)
    ]
    for row in rows[1:9]:
        row["summary"] = row["text"]
    with scratch_home() as pathways:
        write_lines([*rows, {"text": "I am a failure."}], file := pathways.folder / "in.jsonl")
        pathways("import_posts", file, "--project", "p")
        trained = pathways("train", "--project", "p", "--recipe", "lora")
        pathways("export_model", "--project", "p", "--output", pathways.folder / "tuned")
        outcomes = {"lora_seconds": trained["seconds"]}
        for name, model in (("tuned", pathways.folder / "tuned"), ("base", DEFAULT_BASE)):
            with _served(model) as url:
                pathways(
                    "allow_llm",
                    "--project",
                    "p",
                    "--url",
                    url,
                    "--model",
                    model,
                    "--labels",
                    "basic",
                    "--summaries",
                )
                outcomes[name] = pathways.inside(ask_for_everything)
    return outcomes


ROWS = {"label-studio-round-trip": label_studio_round_trip, "small-chat-model": small_chat_model}
