"""What masking covers, what it costs a classifier, and how fast screening is."""

import time

from annotator.formats.datasets.writers.posts import write_lines
from benchmarks.corpora import distortions, json_lines, task_for
from benchmarks.homes import scratch_home
from benchmarks.quick_models import f1_of
from inference.classifiers import Text, train

NAMES = ("PER", "NOMBRE")
CONTACTS = ("EMAIL", "PHONE", "DOMAIN", "CORREO", "NUMERO_TELEFONO")


def coverage(rows, found):
    """A span counts only if every character of it but spaces is masked."""
    hits = {"names": [], "contacts": [], "addresses": []}
    beyond = outside = unasked = 0
    for row, spans in zip(rows, found, strict=True):
        covered = {at for start, end, _ in spans for at in range(start, end)}
        marked = {at for start, end, _ in row["spans"] for at in range(start, end)}
        beyond, outside = beyond + len(covered - marked), outside + len(row["text"]) - len(marked)
        # The Weibo file marks neither links nor most handles, though both must be masked.
        unasked += sum(
            len(set(range(a, b)) - marked) for a, b, kind in spans if kind in ("link", "handle")
        )
        for start, end, kind in row["spans"]:
            for name, kinds in zip(hits, (NAMES, CONTACTS, ("STREET", "CALLE")), strict=True):
                if kind.startswith(kinds):
                    visible = (at for at in range(start, end) if not row["text"][at].isspace())
                    hits[name].append(covered.issuperset(visible))
    shares = {name: round(sum(own) / len(own), 3) for name, own in hits.items() if own}
    return shares | {
        "masked_outside": round(beyond / outside, 4),
        "of_which_links_and_handles": round(unasked / outside, 4),
    }


def identifiers(data):
    """Settings were chosen on the even rows, so the odd ones are also reported alone."""
    figures = {}
    with scratch_home() as pathways:
        for language in ("en", "es", "zh"):
            file, output = data / "identifiers" / f"{language}.jsonl", pathways.folder / "out"
            pathways("deidentify", file, "--output", output, "--language", language)
            rows, found = json_lines(file), [row["spans"] for row in json_lines(output)]
            figures[language] = coverage(rows, found)
            figures[f"{language}_untouched"] = coverage(rows[1::2], found[1::2])
    return figures


def masking_cost(data):
    from annotator.pipelines.privacy.masking import masked_texts

    def masked(examples):
        texts = masked_texts([example.text.text for example in examples])
        return [one._replace(text=Text(text)) for one, text in zip(examples, texts, strict=True)]

    plain = [distortions(data, part) for part in ("train", "test")]
    hidden = list(map(masked, plain))
    text = "".join(example.text.text for example in hidden[1])
    return {"characters_masked": round(text.count("█") / len(text), 4)} | {
        name: round(f1_of(train("quick", task_for("distortions"), training), test), 4)
        for name, (training, test) in (("f1_plain", plain), ("f1_masked", hidden))
    }


def screen_and_suggest():
    from annotator.models import Job, Prediction
    from annotator.pipelines.operations.running import run_job

    started = time.monotonic()
    while job := Job.objects.filter(state="queued").order_by("created_at").first():
        run_job(job.pk)
    return {"posts_per_s": round(Prediction.objects.count() / (time.monotonic() - started))}


def screening(data):
    """Names, risk and the starter's suggestions for each sentence, with the models' loading."""
    with scratch_home() as pathways:
        rows = ({"text": example.text.text} for example in distortions(data, "train"))
        write_lines(rows, file := pathways.folder / "posts.jsonl")
        pathways("import_posts", file, "--project", "p")
        return pathways.inside(screen_and_suggest)


ROWS = {"identifiers": identifiers, "masking-cost": masking_cost, "screening": screening}
