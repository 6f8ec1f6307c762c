from django.db import models


class Installation(models.Model):
    """One row. It stops a machine with another key from writing what nobody else could read."""

    key_check = models.CharField(max_length=32)


class Backup(models.Model):
    name = models.CharField(max_length=255)
    size = models.BigIntegerField()
    created_at = models.DateTimeField()  # The moment that it shows.
