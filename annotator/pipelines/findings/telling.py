"""The findings in words, tables and figures, in the reader's language."""

from collections.abc import Collection, Iterator, Sequence
from datetime import date
from itertools import batched, pairwise, product
from urllib.parse import urlencode

from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from annotator.domain.findings.results import (
    FEWEST_AUTHORS,
    SIGNIFICANCE,
    USUAL_MARGIN,
    Comparison,
    Contrast,
    Estimate,
    Findings,
    Interval,
    Links,
    more_labels_needed,
)
from annotator.formats.findings.sections import (
    Cell,
    Flow,
    Forest,
    HeatMap,
    Ribbon,
    Row,
    Section,
    Table,
    Trend,
)
from annotator.models import Study
from annotator.pipelines.findings.wording import count, decimal, percentage, table

KINDS = ("labels", "links", "flow", "groups", "time")
HEAT_LEVELS = 4
MOST_DRAWN_LABELS = 30
MOST_DRAWN_GROUPS = 6
MOST_PANELS = 9
MOST_TOLD = 5
GROUPS_ON_PAPER = 5


def _bounds(interval: Interval) -> str:
    return f"[{decimal(100 * interval['low'], 1)}; {decimal(100 * interval['high'], 1)}]"


def _share(interval: Interval | None, link: str = "") -> Cell:
    return (
        Cell(percentage(interval["share"]), _bounds(interval), link, interval)
        if interval
        else Cell("–")
    )


def _p(p: float | None) -> str:
    return f"< {decimal(0.001, 3)}" if p is not None and p < 0.001 else decimal(p, 3)


def _is_clear(contrast: Contrast) -> bool:
    return contrast["p"] is not None and contrast["p"] < SIGNIFICANCE


class Teller:
    """On paper, wide tables are cut to fit the page."""

    def __init__(self, study: Study, *, is_on_paper: bool = False) -> None:
        self.tree, self.is_on_paper = study.tree, is_on_paper
        self.address = reverse("findings_posts", args=[study.pk])

    def findings(self, findings: Findings, kinds: Collection[str] = KINDS) -> Iterator[Section]:
        if not findings["posts"]:
            return
        if "labels" in kinds:
            yield self._prevalence(findings)
        if (links := findings["links"]) and "links" in kinds:
            yield self._heat_map(links, findings["posts"])
        if links and "flow" in kinds and (flow := self._flow(links)):
            yield flow
        for number, comparison in enumerate(findings["comparisons"], 1):
            name = "time" if comparison["kind"] == "time" else f"groups-{number}"
            if name.partition("-")[0] in kinds:
                yield self._comparison(name, comparison, is_estimated=False)

    def estimate(self, estimate: Estimate, margin: float = USUAL_MARGIN) -> Iterator[Section]:
        rows = [
            self._row(
                one["key"],
                [
                    _share(one["corrected"]),
                    _share(one["sample"], self._link(one["key"], sample=1)),
                    Cell(percentage(one["model"])),
                ],
            )
            for one in estimate["labels"]
        ]
        head = [
            _("Label"),
            _("Whole corpus, corrected"),
            _("The sample alone"),
            _("The model alone"),
        ]
        sizes = {"posts": count(estimate["posts"]), "sampled": count(estimate["sampled"])}
        wanted = {
            "margin": decimal(100 * margin, 1),
            "more": count(more_labels_needed(estimate, margin)),
        }
        yield Section(
            "estimate",
            _("The whole corpus"),
            [
                _(
                    "The share of all %(posts)s posts that have each label, estimated from a model’s reading of every post and corrected for its errors on a random sample of %(sampled)s."
                )
                % sizes,
                _(
                    "To bring every interval within ± %(margin)s points, label about %(more)s more posts drawn at random."
                )
                % wanted
                if more_labels_needed(estimate, margin)
                else _("Every interval is already within ± %(margin)s points.") % wanted,
            ],
            _(
                "Prediction-powered inference. Each post was scored by one of five models, which had learnt from other authors only. The 95 per cent intervals are for this project’s posts, and take the sample’s labels as right."
            ),
            [table(head, rows)],
            self._forest([row._replace(cells=row.cells[:2]) for row in rows], head[1:3]),
        )
        for number, comparison in enumerate(estimate["comparisons"], 1):
            yield self._comparison(f"estimate-{number}", comparison, is_estimated=True)

    def _name(self, key: str) -> str:
        return self.tree.name_of(key, get_language())

    def _row(self, key: str, cells: Sequence[Cell]) -> Row:
        return Row(self._name(key), cells, key)

    def _link(self, key: str, **narrower: object) -> str:
        return f"{self.address}?{urlencode({'label': key} | narrower)}"

    def _forest(self, rows: Sequence[Row], series: Sequence[str]) -> Forest | None:
        drawn = _commonest(rows, MOST_DRAWN_LABELS)
        return (
            Forest(drawn, series, _("Share of posts, with its 95 per cent interval"))
            if drawn
            else None
        )

    def _prevalence(self, findings: Findings) -> Section:
        listed = findings["prevalence"]
        rows = [
            self._row(
                one["key"],
                [
                    _share(one["posts"], self._link(one["key"])),
                    _share(one["authors"]),
                    Cell(count(one["count"]), f"/ {count(one['asked'])}"),
                ],
            )
            for one in listed
        ]
        leaves = [one for one in listed if one["count"] and not self.tree.children(one["key"])]
        says = [
            _(
                "The commonest label is “%(label)s”, in %(posts)s of posts and from %(authors)s of authors."
            )
            % {
                "label": self._name(top["key"]),
                "posts": percentage(top["posts"]["share"]),
                "authors": percentage(top["authors"]["share"]),
            }
            for top in sorted(leaves, key=lambda one: -one["posts"]["share"])[:1]
        ]
        sizes = {name: count(findings[name]) for name in ("posts", "authors", "corpus")}
        if findings["posts"] < findings["corpus"]:
            says.append(
                _(
                    "Only %(posts)s of the %(corpus)s posts are final, and these shares describe only them. Unless they were drawn at random, the rest may differ."
                )
                % sizes
            )
        return Section(
            "labels",
            _("How common each label is"),
            says,
            _(
                "Rests on %(posts)s final posts by %(authors)s authors; a post with no author counts as its own. In brackets: 95 per cent intervals that allow for several posts by one author."
            )
            % sizes,
            [table([_("Label"), _("Share of posts"), _("Share of authors"), _("Posts")], rows)],
            self._forest([row._replace(cells=row.cells[:1]) for row in rows], [""]),
        )

    def _heat_map(self, links: Links, posts: int) -> Section:
        stages, together = links["stages"], links["together"]
        columns = [key for stage in stages[1:] or stages for key in stage]
        shares = {
            (first, second): together[first][second] / together[first][first]
            for first, second in product(stages[0], columns)
            if first != second
        }
        first, second = max(shares, key=lambda pair: together[pair[0]][pair[1]])

        def cell(row: str, column: str) -> Cell:
            if (share := shares.get((row, column))) is None:
                return Cell("")
            return Cell(
                percentage(share, 0),
                count(together[row][column]),
                self._link(row, other=column) if share else "",
                Interval(share=share, low=share, high=share),
                heat=round(HEAT_LEVELS * share / max(shares.values())),
            )

        rests_on = (
            _(
                "Rests on %(posts)s final posts. In the %(chained)s whose chains were recorded, two labels count only within one chain; in the others, anywhere in the post. Going together does not show cause."
            )
            if links["chained"]
            else _(
                "Rests on %(posts)s final posts. Two labels count wherever they are in a post. Going together does not show cause."
            )
        )
        cells = table(
            [_("Label"), *map(self._name, columns)],
            [self._row(row, [cell(row, column) for column in columns]) for row in stages[0]],
        )
        return Section(
            "links",
            _("Which events go with which beliefs and consequences")
            if len(stages) > 1
            else _("Which labels go together"),
            [
                _(
                    "Each cell is the share of the row’s posts that also have the column’s label. The commonest pair is “%(first)s” with “%(second)s”, in %(posts)s posts."
                )
                % {
                    "first": self._name(first),
                    "second": self._name(second),
                    "posts": count(together[first][second]),
                }
            ],
            rests_on % {"posts": count(posts), "chained": count(links["chained"])},
            [cells],
            HeatMap(cells),
        )

    def _flow(self, links: Links) -> Section | None:
        ribbons = [
            Ribbon(source, target, posts, self._link(source, other=target))
            for before, after in pairwise(links["stages"])
            for source, target in product(before, after)
            if (posts := links["together"][source][target])
        ]
        widest = [
            Row(
                f"{self._name(one.source)} → {self._name(one.target)}",
                [Cell(count(one.posts), link=one.link)],
            )
            for one in sorted(ribbons, key=lambda ribbon: -ribbon.posts)[:10]
        ]
        return (
            Section(
                "flow",
                _("From event to belief to consequence"),
                [_("The wider a band, the more posts join its two labels.")],
                _(
                    "Rests on the same posts and chains as the heat map. A post with several labels is in several bands."
                ),
                [table([_("The widest bands"), _("Posts")], widest)],
                Flow(links["stages"], {key: self._name(key) for key in links["together"]}, ribbons),
            )
            if ribbons
            else None
        )

    def _comparison(self, name: str, comparison: Comparison, *, is_estimated: bool) -> Section:
        kind, groups = comparison["kind"], comparison["groups"]
        title = {
            "time": _("Over time"),
            "language": _("By language"),
            "variable": (
                _("The whole corpus, by “%(name)s”") if is_estimated else _("By “%(name)s”")
            )
            % comparison,
        }[kind]
        rests_on = _(
            "Rests on %(posts)s posts. Left out: %(left_out)s with no value, or in a group of fewer than %(fewest)s authors."
        ) % {
            "posts": count(sum(group["posts"] for group in groups)),
            "left_out": count(comparison["left_out"]),
            "fewest": FEWEST_AUTHORS,
        }
        if len(groups) < 2:
            return Section(
                name, title, [_("Fewer than two groups have enough authors to compare.")], rests_on
            )
        narrower = {"by": f"{kind}:{comparison['name']}"} | (
            {"sample": "1"} if is_estimated else {}
        )
        rows = [
            self._row(
                one["key"],
                [
                    _share(share, self._link(one["key"], group=group["value"], **narrower))
                    for share, group in zip(one["shares"], groups, strict=True)
                ],
            )
            for one in comparison["contrasts"]
        ]
        positions = range(len(groups))
        parts: Sequence[Sequence[int]] = [positions]
        if self.is_on_paper and len(groups) > GROUPS_ON_PAPER:
            parts = (
                [(0, positions[-1])]
                if kind == "time"
                else list(batched(positions, GROUPS_ON_PAPER))
            )
        values = [group["value"] for group in groups]
        figure: Forest | Trend | None
        if kind == "time":
            days = [date.fromisoformat(group["members"][0]).toordinal() for group in groups]
            clear = {one["key"] for one in comparison["contrasts"] if _is_clear(one)}
            panels = _commonest(rows, MOST_PANELS, first=clear)
            figure = Trend(panels, values, days) if panels else None
            method = _(
                "The difference is the last period less the first, in points. p is from a test for a steady trend that allows for authors, after Holm’s correction for testing every label."
            )
        else:
            drawn = sorted(
                sorted(positions, key=lambda at: -groups[at]["posts"])[:MOST_DRAWN_GROUPS]
            )
            figure = self._forest([_only(row, drawn) for row in rows], [values[at] for at in drawn])
            method = _(
                "Cramér’s V is the size of the effect: about 0.1 is small, 0.3 medium and 0.5 large. p is from a chi-squared test that allows for authors, after Holm’s correction for testing every label. A label that is too rare is not tested."
            )
        if is_estimated:
            method += " " + _(
                "The shares are estimates, and p says only whether the groups differ among this project’s posts."
            )
        tables = [_contrast_table(comparison, rows, part) for part in parts]
        return Section(
            name, title, list(self._differences(comparison)), f"{rests_on} {method}", tables, figure
        )

    def _differences(self, comparison: Comparison) -> Iterator[str]:
        clear = sorted(
            filter(_is_clear, comparison["contrasts"]), key=lambda one: -(one["effect"] or 0)
        )
        if not clear:
            yield _(
                "No label differs by more than chance could explain. That does not show that there is no difference."
            )
            return
        is_time = comparison["kind"] == "time"
        yield _("Labels that differ by more than chance would explain: %(clear)s of %(all)s.") % {
            "clear": len(clear),
            "all": len(comparison["contrasts"]),
        }
        for one in clear[:MOST_TOLD]:
            pairs = zip(one["shares"], comparison["groups"], strict=True)
            shown = [(share["share"], group["value"]) for share, group in pairs if share]
            first, second = (shown[0], shown[-1]) if is_time else (max(shown), min(shown))
            yield (
                _(
                    "“%(label)s” went from %(first)s of posts in %(first_group)s to %(second)s in %(second_group)s."
                )
                if is_time
                else _(
                    "“%(label)s” is in %(first)s of posts in “%(first_group)s”, against %(second)s in “%(second_group)s”."
                )
            ) % {
                "label": self._name(one["key"]),
                "first": percentage(first[0]),
                "first_group": first[1],
                "second": percentage(second[0]),
                "second_group": second[1],
            }


def _only(row: Row, positions: Sequence[int]) -> Row:
    return row._replace(cells=[row.cells[at] for at in positions])


def _commonest(rows: Sequence[Row], most: int, first: Collection[str] = ()) -> list[Row]:
    """In their own order, and without the labels that nobody used."""
    totals = {row.key: sum(cell.bar["share"] for cell in row.cells if cell.bar) for row in rows}
    kept = sorted(totals, key=lambda key: (key not in first, -totals[key]))[:most]
    return [row for row in rows if row.key in kept and totals[row.key]]


def _contrast_table(comparison: Comparison, rows: Sequence[Row], part: Sequence[int]) -> Table:
    groups, is_time = comparison["groups"], comparison["kind"] == "time"
    head = [
        Cell(_("Label")),
        *(Cell(groups[at]["value"], f"n\u00a0=\u00a0{count(groups[at]['posts'])}") for at in part),
    ]
    has_difference = is_time or len(groups) == 2
    if has_difference:
        head.append(Cell(_("Difference"), f"{groups[-1]['value']} − {groups[0]['value']}"))
    head += [*[Cell("V")] * (not is_time), Cell("p")]

    def tested(row: Row, one: Contrast) -> Row:
        cells = list(_only(row, part).cells)
        if has_difference:
            gap = one["difference"]
            cells.append(Cell(decimal(100 * gap["share"], 1), _bounds(gap)) if gap else Cell("–"))
        cells += [Cell(decimal(one["effect"]))] * (not is_time)
        return row._replace(cells=[*cells, Cell(_p(one["p"]), is_notable=_is_clear(one))])

    return Table(head, list(map(tested, rows, comparison["contrasts"], strict=True)))
