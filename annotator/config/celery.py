import os

from celery import Celery
from django.conf import settings
from sqlalchemy import URL

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotator.config.settings")


def _database_broker() -> str:
    database = settings.DATABASES["default"]
    query = {name.lower(): str(database[name]) for name in ("HOST", "PORT") if database[name]}
    url = URL.create(
        "sqla+postgresql+psycopg",
        username=database["USER"] or None,
        password=database["PASSWORD"] or None,
        database=database["NAME"],
        query=query | database.get("OPTIONS", {}),
    )
    return url.render_as_string(hide_password=False)


app = Celery("pathways", include=["annotator.tasks"])
app.conf.update(
    broker_url=settings.BROKER_URL or _database_broker(),
    broker_connection_max_retries=None,
    broker_transport_options={"socket_timeout": 5} if settings.BROKER_URL else {},
    task_ignore_result=True,
    task_publish_retry=False,  # A page must not hang on a dead broker; the sweeper resends.
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    worker_prefetch_multiplier=1,
)
