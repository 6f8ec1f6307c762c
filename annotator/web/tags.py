"""Template tags and filters, available in every template."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django import template
from django.urls import reverse
from django.utils.formats import number_format
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import mark_safe
from django.utils.text import Truncator
from django.utils.translation import get_language, gettext

from annotator.domain.choices import lineage, root_of
from annotator.domain.errors import worded
from annotator.domain.privacy.masking import MASK, mask_runs
from annotator.domain.studies.schemes import SchemeTree, builtin_scheme, in_language
from annotator.models import Event
from annotator.queries.operations.jobs import served_queues, time_left
from annotator.queries.privacy.masks import mask_kinds
from annotator.queries.privacy.showing import shown
from annotator.queries.studies.schemes import versions
from annotator.web.wording import WORDS

register = template.Library()
COLOURED_ROOTS = ("a", "b", "c", "d")


@register.simple_tag(takes_context=True)
def study_url(context: Any, name: str, *arguments: object) -> str:
    return reverse(name, args=[context["study"].pk, *arguments])


@register.filter
def local(texts: Mapping[str, Any]) -> Any:
    return in_language(texts, get_language())


@register.filter
def word(code: str, topic: str) -> object:
    return WORDS[topic].get(code, code)


@register.filter
def refusal(document: Mapping[str, Any]) -> str:
    return worded(document, gettext)


@register.filter
def details(event: Event) -> str:
    """But for the posts and people, which the audit trail names elsewhere in the row."""
    return " · ".join(
        f"{name.replace('_', ' ')}: {Truncator(value).chars(24)}"
        for name, value in event.details.items()
        if name != "to" and not (name == "posts" and isinstance(value, list))
    )


@register.filter
def at(collection: Any, key: object) -> Any:
    return collection.get(key) if isinstance(collection, Mapping) else collection[key]


@register.filter
def colour(key: str) -> str:
    return f"root-{root_of(key)}" if root_of(key) in COLOURED_ROOTS else "root-other"


@register.filter
def letter(key: str) -> str:
    return root_of(key).upper() if len(root_of(key)) == 1 else ""


@register.filter
def post_language(code: str) -> str:
    return "zh-Hans" if code == "zh" else code


@register.filter
def masks(text: str) -> str:
    """For text that is no stored post's. Each run of mask blocks shows as a quiet bar."""
    return _with_masks(text, {})


@register.filter(name="shown")
def shown_text(text: str, source: Any) -> str:
    """Any part of a post's text. `source` is the post, or something that has one."""
    post, text = getattr(source, "post", source), str(text)
    if text and shown(post, text) != text:
        return format_html('<i class="muted">{}</i>', gettext("Hidden from you"))
    at = post.text.find(text.removesuffix("…")) if MASK in text else -1
    spans = mask_kinds(post) if at >= 0 else []
    return _with_masks(text, {start - at: kind for start, _, kind in spans})


def _with_masks(text: str, kind_at: Mapping[int, str]) -> str:
    parts, position = [], 0
    for start, end in mask_runs(text):
        name = word(kind_at.get(start, ""), "mask")
        bar = format_html('<span class="mask" data-kind="{}">{}</span>', name, text[start:end])
        parts += [escape(text[position:start]), bar]
        position = end
    return mark_safe("".join([*parts, escape(text[position:])]))


def _tree(context: Any) -> SchemeTree:
    return context.get("tree") or context["study"].tree


@register.simple_tag(takes_context=True)
def chip(context: Any, key: str, state: str = "") -> str:
    if not key:
        return format_html('<span class="chip none">{}</span>', gettext("No label"))
    tree = _tree(context)
    name = tree.name_of(key, get_language())
    if key not in tree.by_key:
        earlier = (one.tree for one in versions(context["study"]).defer("document").reverse())
        known = next((older for older in earlier if key in older.by_key), tree)
        name = f"{known.name_of(key, get_language())} ({gettext('Retired')})"
    initial = format_html("<b>{}</b>", letter(key)) if letter(key) else ""
    return format_html('<span class="chip {} {}">{}{}</span>', colour(key), state, initial, name)


@register.simple_tag(takes_context=True)
def chips(context: Any, keys: Sequence[str], lit: Iterable[str] | None = None) -> str:
    """With `lit`, only the keys that it touches keep their colour."""

    def state(key: str) -> str:
        return "" if lit is None or set(lineage(key)) & set(lit) else "quiet"

    return format_html_join(" ", "{}", ((chip(context, key, state(key)),) for key in keys or [""]))


@register.simple_tag(takes_context=True)
def families(context: Any) -> list[tuple[Any, list[Any]]]:
    tree = _tree(context)
    return [
        (root, [label for label in tree.labels if label.key.startswith(f"{root.key}.")])
        for root in tree.children()
    ]


@register.filter
def fixed(value: float | None, places: int = 2) -> str:
    return (
        "–"
        if value in (None, "")
        else number_format(round(float(value or 0), places) + 0.0, places)
    )


@register.filter
def percent(share: float | None) -> str:
    return "–" if share in (None, "") else f"{float(share or 0):z.0%}"


@register.simple_tag
def figure(entry: Mapping[str, Any], as_percent: bool = False) -> str:
    if entry["value"] is None:
        return format_html(
            '<span class="muted">{}</span>', word(entry["why_undefined"], "undefined")
        )
    bounds = None if entry["low"] is None else (entry["low"], entry["high"])
    return with_interval(entry["value"], bounds, as_percent)


@register.simple_tag
def with_interval(value: float, bounds: Sequence[float] | None, as_percent: bool = False) -> str:
    show = percent if as_percent else fixed
    if not bounds:
        return show(value)
    return format_html(
        '{} <small class="muted">[{}; {}]</small>', show(value), show(bounds[0]), show(bounds[1])
    )


@register.simple_tag
def bar(value: float, most: float) -> str:
    width = f"{100 * value / most if most else 0:.1f}%"
    return format_html(
        '<svg class="bar" aria-hidden="true"><rect width="{}" height="100%" rx="3"/></svg>', width
    )


@register.inclusion_tag("parts/line_chart.html")
def line_chart(points: Iterable[Sequence[Any]], column: int, title: str) -> dict[str, Any]:
    """Plot one column against the first, on an axis that includes 0."""
    pairs = [(point[0], point[column]) for point in points if point[column] is not None]
    xs, ys = [x for x, _ in pairs] or [0], [y for _, y in pairs] or [0]
    low, high = min(0, *ys), max(1, *ys)
    width = (max(xs) - min(xs)) or 1
    placed = [
        (f"{40 + 350 * (x - min(xs)) / width:.1f}", f"{110 - 100 * (y - low) / (high - low):.1f}")
        for x, y in pairs
    ]
    return {"points": placed, "title": title, "low": low, "high": high, "last": ys[-1]}


@register.inclusion_tag("parts/job.html", takes_context=True)
def job_status(context: Any, job: Any, reloads: bool = False) -> dict[str, Any]:
    """With `reloads`, the whole page is shown afresh when the job ends."""
    left = time_left(job)
    return {
        "job": job,
        "study": context["study"],
        "reloads": reloads,
        "has_no_worker": job.state == "queued" and job.queue not in served_queues(),
        "minutes_left": left and int(left.total_seconds() // 60) + 1,
    }


@register.simple_tag
def distortion_names() -> dict[str, str]:
    return {label.key: local(label.name) for label in builtin_scheme("distortions").labels}
