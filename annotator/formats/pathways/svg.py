"""A sheet as a picture."""

from xml.etree.ElementTree import Element, SubElement, tostring

from annotator.formats.pathways.sheet import (
    ALARM,
    HUES,
    INK,
    MUTED,
    Cell,
    Figure,
    Sheet,
    lines_of,
    writable,
)

WIDTH, MARGIN, GAP, PADDING = 1000, 28, 40, 14
FONTS = "Arial, 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif"
LEADING, BETWEEN = 1.4, 9


def as_svg(sheet: Sheet) -> bytes:
    """On white, so that it reads the same wherever it is pasted."""
    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": FONTS})
    svg.set("xml:lang", sheet.language)
    SubElement(svg, "title").text = sheet.title
    SubElement(svg, "rect", width="100%", height="100%", fill="white")
    full = WIDTH - 2 * MARGIN
    y = _write(svg, sheet.title, MARGIN, MARGIN, full, size=22, is_bold=True)
    y = _write(svg, sheet.status, MARGIN, y, full, size=13, colour=MUTED) + PADDING
    if sheet.flagged:
        y = _write(svg, sheet.warning, MARGIN, y, full, colour=ALARM, is_bold=True)
        for sentence in sheet.flagged:
            y = _write(svg, sentence, MARGIN, y, full, colour=ALARM) + BETWEEN / 2
        y += PADDING
    for figure in sheet.figures:
        y = _draw(SubElement(svg, "g"), figure, y)
    height = _write(svg, sheet.caveat, MARGIN, y, full, size=12, colour=MUTED) + MARGIN
    svg.attrib |= {"viewBox": f"0 0 {WIDTH} {height:.0f}", "width": str(WIDTH)}
    return tostring(svg, "utf-8", xml_declaration=True)


def _add(parent: Element, tag: str, **attributes: float | str) -> Element:
    written = {
        name.replace("_", "-"): value if isinstance(value, str) else f"{value:.0f}"
        for name, value in attributes.items()
    }
    return SubElement(parent, tag, written)


def _write(
    parent: Element,
    text: str,
    x: float,
    top: float,
    width: float,
    *,
    size: int = 15,
    colour: str = INK,
    is_bold: bool = False,
) -> float:
    """Return where the text ends."""
    weight = "bold" if is_bold else "normal"
    block = _add(parent, "text", font_size=size, font_weight=weight, fill=f"#{colour}")
    for line in lines_of(writable(text), width / size / (1.08 if is_bold else 1)):
        _add(block, "tspan", x=x, y=top + size).text = line
        top += size * LEADING
    return top


def _draw(group: Element, figure: Figure, top: float) -> float:
    if figure.title:
        top = _write(group, figure.title, MARGIN, top, WIDTH, size=17, is_bold=True) + 4
    widths = [share * (WIDTH - 2 * MARGIN - 2 * GAP) for share in figure.shares()]
    for row in figure.rows:
        frames, bottom = [], top
        for column, cell in enumerate(row):
            if cell:
                x = MARGIN + sum(widths[:column]) + column * GAP
                frame, end = _box(SubElement(group, "g"), cell, x, top, widths[column])
                frames.append(frame)
                bottom = max(bottom, end)
        for frame in frames:
            frame.set("height", f"{bottom - top:.0f}")
        top = bottom + GAP
    return top - GAP / 2


def _box(group: Element, cell: Cell, x: float, top: float, width: float) -> tuple[Element, float]:
    hue = f"#{cell.hue}"
    frame = _add(group, "rect", x=x, y=top, width=width, rx=10, stroke=hue, fill="none")
    frame.attrib |= (
        {"stroke-dasharray": "5 4"} if cell.is_missing else {"fill": hue, "fill-opacity": "0.06"}
    )
    left, inner = x + PADDING, width - 2 * PADDING
    y = _write(group, cell.title, left, top + PADDING, inner, colour=cell.hue, is_bold=True)
    y = _write(group, cell.subtypes, left, y, inner, size=13, colour=cell.hue) + 4
    for text in cell.statements:
        y = _write(group, text, left, y, inner, colour=MUTED if cell.is_missing else INK) + BETWEEN
    if cell.part in HUES and cell.part != "a":
        shaft = (
            f"M{x + width / 2:.0f} {top - 6:.0f}v{12 - GAP}m-6 8l6-8 6 8"
            if cell.part == "d"
            else f"M{x - GAP + 6:.0f} {top + 26:.0f}h{GAP - 12}m-8-6l8 6-8 6"
        )
        _add(group, "path", d=shaft, stroke=f"#{MUTED}", stroke_width=2, fill="none")
    return frame, y + PADDING - 4 - BETWEEN
