"""Drawing the figures. In SVG their words stay text, so the reader's own fonts show any script."""

import io
import math
import textwrap
import warnings
from collections import Counter
from xml.etree import ElementTree

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path
from matplotlib.ticker import PercentFormatter

from annotator.domain.choices import root_of
from annotator.formats.findings.sections import Figure, Flow, Forest, HeatMap, Trend, printable

WIDTH = 6.5  # Inches: a page's text.
SVG = "http://www.w3.org/2000/svg"
INK, ACCENT = "#20252b", "#25566b"
HUES = {"a": "#1f5aa6", "b": "#b36b0b", "c": "#8e3483", "d": "#11664c"}
# Okabe and Ito's colours, each with a shape of its own for print.
SERIES = list(
    zip(["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"], "osD^vP", strict=True)
)
CHINESE_FONTS = (
    "PingFang SC",
    "Microsoft YaHei",
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "Hiragino Sans GB",
    "SimHei",
    "WenQuanYi Zen Hei",
)
_INSTALLED = set(font_manager.get_font_names())

matplotlib.rcParams.update(
    {
        "font.family": ["DejaVu Sans", *(font for font in CHINESE_FONTS if font in _INSTALLED)],
        "font.size": 8,
        "text.parse_math": False,  # A label's name is text, dollar signs and all.
        "text.color": INK,
        "svg.fonttype": "none",
        "svg.hashsalt": "pathways",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": "#8b8f94",
        "grid.color": "#8b8f94",
        "grid.alpha": 0.25,
    }
)
warnings.filterwarnings("ignore", "Glyph .* missing from font")
ElementTree.register_namespace("", SVG)
ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")


def as_png(figure: Figure) -> bytes:
    _drawn(figure).savefig(output := io.BytesIO(), format="png", dpi=200)
    return output.getvalue()


def as_svg(figure: Figure, *, with_links: bool = False) -> str:
    """With attributes in place of styles, which the pages' content policy forbids."""
    _drawn(figure).savefig(output := io.BytesIO(), format="svg", transparent=True)
    root = ElementTree.fromstring(output.getvalue())
    for element in root.iter():
        element[:] = [part for part in element if not part.tag.endswith(("}style", "}metadata"))]
        for rule in filter(str.strip, element.attrib.pop("style", "").split(";")):
            element.set(*map(str.strip, rule.split(":", 1)))
        if "font-family" in element.attrib:
            element.set(
                "font-family", ", ".join(["Arial", *map(repr, CHINESE_FONTS), "sans-serif"])
            )
        if element.tag == f"{{{SVG}}}a":
            address = element.get("{http://www.w3.org/1999/xlink}href", "")
            # For the pointer only: the table beside a figure has the same links, with words.
            link = {"href": address, "tabindex": "-1", "aria-hidden": "true"}
            element.attrib = link if with_links else {}
            element.tag = element.tag if with_links else f"{{{SVG}}}g"
    return ElementTree.tostring(root, "unicode")


def _drawn(figure: Figure) -> Canvas:
    match figure:
        case Forest():
            return _forest(figure)
        case HeatMap():
            return _heat_map(figure)
        case Flow():
            return _flow(figure)
        case Trend():
            return _trend(figure)


def _canvas(height: float) -> Canvas:
    return Canvas(figsize=(WIDTH, min(height, 8)), layout="constrained")


def _wrapped(name: str, width: int = 34) -> str:
    is_wide = any(character > "\u2e80" for character in name)
    return textwrap.fill(printable(name), width // (1 + is_wide), max_lines=2, placeholder="…")


def _hue(key: str) -> str:
    return HUES.get(root_of(key), ACCENT)


def _forest(forest: Forest) -> Canvas:
    count = len(forest.series)
    canvas = _canvas(0.8 + len(forest.labels) * (0.17 + 0.07 * count))
    axes = canvas.subplots()
    handles = {}
    for line, row in enumerate(forest.labels):
        if line % 2 == 0:
            axes.axhspan(line - 0.5, line + 0.5, color="#8b8f94", alpha=0.08, linewidth=0)
        for at, (cell, (colour, shape)) in enumerate(zip(row.cells, SERIES, strict=False)):
            if bar := cell.bar:
                colour = colour if count > 1 else _hue(row.key)
                y = line + (at - (count - 1) / 2) * 0.75 / count
                axes.plot([bar["low"], bar["high"]], [y, y], color=colour, linewidth=1.2)
                [handles[at]] = axes.plot(
                    bar["share"], y, shape, color=colour, markersize=3.5, clip_on=False
                )
    axes.set_yticks(range(len(forest.labels)), [_wrapped(row.name, 44) for row in forest.labels])
    axes.set(
        xlim=(0, min(axes.get_xlim()[1], 1)),
        ylim=(len(forest.labels) - 0.5, -0.5),
        xlabel=forest.axis,
    )
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    if count > 1 and handles:
        names = [_wrapped(forest.series[at]) for at in sorted(handles)]
        canvas.legend(
            [handles[at] for at in sorted(handles)],
            names,
            loc="outside upper center",
            ncols=3,
            frameon=False,
        )
    return canvas


def _heat_map(heat_map: HeatMap) -> Canvas:
    head, rows = heat_map.table
    canvas = _canvas(1.7 + 0.36 * len(rows))
    axes = canvas.subplots()
    shares = [[cell.bar["share"] if cell.bar else math.nan for cell in row.cells] for row in rows]
    mesh = axes.pcolormesh(shares, cmap="Blues", vmin=0, edgecolors="white")
    darkest = mesh.get_clim()[1]
    for y, row in enumerate(rows):
        for x, cell in enumerate(row.cells):
            colour = "white" if shares[y][x] > 0.55 * darkest else INK
            axes.text(x + 0.5, y + 0.5, cell.text, ha="center", va="center", color=colour, size=7)
    columns = [_wrapped(cell.text, 28) for cell in head[1:]]
    axes.set_xticks(
        [x + 0.5 for x in range(len(columns))],
        columns,
        rotation=45,
        ha="right",
        rotation_mode="anchor",
    )
    axes.set_yticks([y + 0.5 for y in range(len(rows))], [_wrapped(row.name, 24) for row in rows])
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.set_frame_on(False)
    return canvas


def _flow(flow: Flow) -> Canvas:
    """Matplotlib's own Sankey draws the flows of one system, not of stages."""
    leaving: Counter[str] = Counter()
    arriving: Counter[str] = Counter()
    for ribbon in flow.ribbons:
        leaving[ribbon.source] += ribbon.posts
        arriving[ribbon.target] += ribbon.posts
    size = leaving | arriving
    stages = [[key for key in stage if size[key]] for stage in flow.stages]
    tallest = max(sum(map(size.__getitem__, stage)) for stage in stages)
    canvas, gap, half = _canvas(max(3, 0.48 * max(map(len, stages)))), tallest / 12, 0.015
    axes = canvas.subplots()
    place = {}
    for x, stage in enumerate(stages):
        y = -sum(size[key] + gap for key in stage) / 2
        for key in stage:
            place[key] = (x, y)
            axes.add_patch(
                Rectangle((x - half, y), 2 * half, size[key], color=_hue(key), linewidth=0)
            )
            side = -1 if x == 0 else 1
            name = _wrapped(flow.names[key], 40 if 0 < x < len(stages) - 1 else 18)
            axes.text(
                x + side * 2 * half,
                y + size[key] / 2,
                name,
                ha="left" if x else "right",
                va="center",
            )
            y += size[key] + gap
    starts, ends = ({key: y for key, (_, y) in place.items()} for _ in range(2))
    for source, target, posts, link in flow.ribbons:
        left, right = place[source][0] + half, place[target][0] - half
        middle, start, end = (left + right) / 2, starts[source], ends[target]
        top = [(left, start), (middle, start), (middle, end), (right, end)]
        outline = [*top, *((x, y + posts) for x, y in reversed(top))]
        codes = [Path.MOVETO, *[Path.CURVE4] * 3, Path.LINETO, *[Path.CURVE4] * 3]
        axes.add_patch(
            PathPatch(Path(outline, codes), color=_hue(source), alpha=0.25, linewidth=0, url=link)
        )
        starts[source] += posts
        ends[target] += posts
    axes.margins(0.01)
    axes.autoscale_view()
    axes.invert_yaxis()
    axes.set_axis_off()
    return canvas


def _trend(trend: Trend) -> Canvas:
    columns = min(3, len(trend.labels))
    lines = math.ceil(len(trend.labels) / columns)
    canvas = _canvas(0.5 + 1.5 * lines)
    panels = list(canvas.subplots(lines, columns, sharey=True, squeeze=False).flat)
    for axes in panels[len(trend.labels) :]:
        axes.remove()
    for axes, row in zip(panels, trend.labels, strict=False):
        points = [
            (x, cell.bar, cell.link)
            for x, cell in zip(trend.places, row.cells, strict=True)
            if cell.bar
        ]
        xs, colour = [x for x, _, _ in points], _hue(row.key)
        low, high = [bar["low"] for _, bar, _ in points], [bar["high"] for _, bar, _ in points]
        axes.fill_between(xs, low, high, color=colour, alpha=0.18, linewidth=0)
        axes.plot(xs, [bar["share"] for _, bar, _ in points], color=colour, linewidth=1.2)
        for x, bar, link in points:
            axes.plot(x, bar["share"], "o", color=colour, markersize=3, url=link)
        axes.set_title(_wrapped(row.name, 28), size=8)
        axes.set_xticks([trend.places[0], trend.places[-1]], [trend.periods[0], trend.periods[-1]])
        for label, side in zip(axes.get_xticklabels(), ("left", "right"), strict=True):
            label.set_horizontalalignment(side)
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.grid(axis="y")
    panels[0].set_ylim(bottom=0)
    return canvas
