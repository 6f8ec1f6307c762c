from django.db import models

from annotator.models.privacy.derived import FromPosts


class Installation(models.Model):
    """One row. It stops a machine with another key from writing what nobody else could read."""

    key_check = models.CharField(max_length=32)

    from_posts = FromPosts(unrelated="key_check")


class Backup(models.Model):
    name = models.CharField(max_length=255)
    size = models.BigIntegerField()
    created_at = models.DateTimeField()  # The moment that it shows.

    from_posts = FromPosts(unrelated="name")
