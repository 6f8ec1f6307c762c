from collections.abc import Iterator
from contextlib import contextmanager

from annotator.access import Right
from annotator.actions.privacy.audit import record
from annotator.models import Study, User
from annotator.queries.privacy.showing import Reader, present_reader


@contextmanager
def showing_posts(user: User, study: Study, right: Right) -> Iterator[None]:
    """Around a page or an API call: `shown` answers for this person, and what it gave is recorded."""
    reader = Reader(user, study, right)
    with present_reader.set(reader):
        yield
    if posts := sorted(reader.seen):
        record("posts.viewed", study, actor=user, project_id=study.project_id, posts=posts)
