"""What `doctor` looks at. Each check returns its advice, or nothing if all is well."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import NamedTuple

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.mail import mailers
from django.db import transaction
from django.utils.module_loading import import_string

from annotator.actions.operations.files import listed_files
from annotator.domain.errors import Refusal
from annotator.domain.hosts import check_serving
from annotator.models.operations.files import StoredFile, hold_files, scratch
from annotator.queries.operations.status import installation_status
from inference.encoders.embeddings import sentence_encoder
from inference.encoders.hub import is_fetched
from inference.names.latin import recogniser
from inference.summaries.faithfulness.entailment import entailment_model


class Finding(NamedTuple):
    subject: str
    level: str  # "ok", "warning" or "problem".
    advice: str = ""


def findings() -> Iterator[Finding]:
    yield _tried("Secrets", _secrets)
    yield _tried("Address", lambda: check_serving("127.0.0.1", settings.PUBLIC_URL))
    yield _tried("Models", _models, level="warning")
    if settings.MAILERS:
        yield _tried("Mail", _mail, "The mail server cannot be reached. Check PATHWAYS_SMTP_URL.")
    with ExitStack() as stack:
        database = _tried(
            "Database", lambda: stack.enter_context(import_string(settings.DATABASE_OPENER)())
        )
        yield database
        if database.level != "ok":
            return
        yield _tried(
            "Broker", _broker, "It cannot be reached. Start it, or check PATHWAYS_BROKER_URL."
        )
        yield _tried(
            "Files",
            _files,
            "They cannot be written. Check the disk, or PATHWAYS_S3_BUCKET and the AWS_ variables.",
        )
        status = installation_status()
        idle = ", ".join(queue.name for queue in status.queues if not queue.workers)
        failed = sum(queue.failed for queue in status.queues)
        for subject, is_wrong, level, advice in (
            (
                "Disk",
                status.is_disk_low,
                "problem",
                "Under 1 GB is free here or on a worker. Free some space.",
            ),
            (
                "Workers",
                idle,
                "warning",
                f"Nothing serves: {idle}. Start Pathways, or `serve --only` those.",
            ),
            (
                "Jobs",
                failed,
                "warning",
                f"{failed} failed in the last day. A study's Jobs page says why.",
            ),
            (
                "Backup",
                status.is_backup_due,
                "warning",
                "There is none from the last week. Run `backup PATH`.",
            ),
        ):
            yield Finding(subject, level, advice) if is_wrong else Finding(subject, "ok")


def _tried(
    subject: str, check: Callable[[], str | None], failure: str = "", level: str = "problem"
) -> Finding:
    try:
        advice = check()
    except Refusal as refusal:
        advice = str(refusal)
    except Exception as error:  # Each service's client has errors of its own.
        advice = f"{failure} ({type(error).__name__})".strip()
    return Finding(subject, level, advice) if advice else Finding(subject, "ok")


def _secrets() -> str:
    path = settings.SECRETS_FILE
    return f"Others can read {path}. Run: chmod 600 {path}" if path.stat().st_mode & 0o077 else ""


def _models() -> str:
    missing = [
        name
        for name in (recogniser(), sentence_encoder(), entailment_model())
        if not is_fetched(name)
    ]
    return f"Not downloaded yet: {', '.join(missing)}. Run `fetch_models`." if missing else ""


def _mail() -> None:
    with mailers.default:
        pass


def _broker() -> None:
    with import_string(settings.CELERY_APP).connection_for_write(connect_timeout=2) as link:
        link.ensure_connection(max_retries=0)


@transaction.atomic
def _files() -> str:
    hold_files()
    with scratch() as folder:
        (folder / "probe").write_text("probe")
        StoredFile("doctor").put(folder / "probe")
    default_storage.delete("doctor")
    missing = listed_files() - {file.listed_as for file in StoredFile("").within()}
    return (
        f"{len(missing)} are missing. Use the right home or bucket, or restore a backup."
        if missing
        else ""
    )
