from datetime import timedelta

from django.db.models import Max, QuerySet
from django.utils import timezone

from annotator.models import Import, Post, Project


def expired_posts(project: Project) -> QuerySet[Post]:
    """Posts are numbered as they are stored, so the last old import marks the end of them."""
    cutoff = timezone.now() - timedelta(days=project.retention_days)
    old = Import.objects.filter(study__project=project, created_at__lt=cutoff)
    last = old.aggregate(last=Max("last_post_id"))["last"] if project.retention_days else None
    return project.posts.filter(pk__lte=last) if last else project.posts.none()
