"""Looking after the broker's tables, where the database is the broker."""

from django.conf import settings
from django.db import connection
from django.utils.module_loading import import_string

from annotator.models import Job
from annotator.models.sql import advisory_lock


def prepare_broker() -> None:
    """Kombu makes its tables and queues on first use, with no lock against other processes."""
    if settings.BROKER_URL:
        return
    with (
        advisory_lock("broker"),
        import_string(settings.CELERY_APP).connection_for_write() as broker,
    ):
        for queue in Job.Queue.values:
            broker.default_channel.queue_declare(queue)
        broker.default_channel.session.close()


def forget_delivered_messages() -> None:
    """Kombu only hides them."""
    if "kombu_message" in connection.introspection.table_names():
        with connection.cursor() as cursor:
            cursor.execute("DELETE FROM kombu_message WHERE NOT visible")
