from annotator.domain.pathways import Basis, parts_of
from annotator.domain.pathways.chains import can_chain
from annotator.models import Item, Study, Summary


def final_parts(item: Item) -> dict[str, Basis]:
    return parts_of(item.final.choices_on(item), item.spans) if item.final else {}


def is_out_of_date(summary: Summary, parts: dict[str, Basis]) -> bool:
    """True from the moment that labels change, before any worker has noticed."""
    if summary.state == Summary.State.IMPORTED:  # It came with its labels, and has no basis.
        return bool(summary.part) and summary.item.needs_summary
    return summary.state == Summary.State.STALE or summary.basis != parts.get(summary.part)


def records_chains(study: Study) -> bool:
    return can_chain(study.tree)
