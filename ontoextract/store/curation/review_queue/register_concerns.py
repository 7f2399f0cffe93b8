"""Organisations that a register may hold, though not surely enough for its identifier to be attached."""

from collections.abc import Iterator

from ontoextract.store.curation.register_import import register_statuses
from ontoextract.store.curation.review_queue.remarks import ReviewRemark, SourcedValue
from ontoextract.store.entities.members import MemberRepository

_MAX_CANDIDATES = 5


def unlinked(repository: MemberRepository) -> Iterator[ReviewRemark]:
    """Yield a remark for each such node, which lists the records that it may be."""
    for path, status in register_statuses(repository):
        if not status.identifier:
            shown = [f"{one.name}, {one.country} ({one.identifier})" for one in status.candidates[:_MAX_CANDIDATES]]
            if (hidden := len(status.candidates) - _MAX_CANDIDATES) > 0:
                shown.append(f"{hidden} more")
            message = f"{path} may be {' or '.join(shown)}: give the right one to `link`"
            yield ReviewRemark("unlinked", path, None, SourcedValue(status.name), message=message)
