"""Looking for a marker wherever Pathways keeps or shows anything."""

import html
import re
import threading
import zipfile
from collections import Counter
from compression import zstd
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import connection
from django.urls import Resolver404, resolve

from annotator.api.urls import IN_STUDY
from annotator.domain.errors import Refusal
from annotator.models import CachedReply, Job
from annotator.models.privacy import freshness
from annotator.models.privacy.encryption import decrypt
from annotator.pipelines.operations.running import Run, run_job
from annotator.pipelines.operations.sweeping import sweep
from annotator.web.urls import in_study
from tests.cast import url

MARKER = "zyxquv"
PAGES_PER_ROUTE = 2


def stored_bytes(project):
    """Every stored file of the project, and all scratch space, unpacked."""

    def unpacked(file):
        if zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as archive:
                return b"".join(map(archive.read, archive.namelist()))
        return zstd.decompress(file.read_bytes()) if file.suffix == ".zst" else file.read_bytes()

    folders = [settings.MEDIA_ROOT / str(project.pk), settings.HOME / "scratch"]
    return b"".join(
        unpacked(file) for folder in folders for file in folder.rglob("*") if file.is_file()
    )


def marked_tables():
    with connection.cursor() as cursor:

        def has_marker(table):
            query = f'SELECT FROM "{table}" one WHERE one::text ~* %s'
            cursor.execute(query, [f"{MARKER}|{MARKER.encode().hex()}"])
            return cursor.rowcount

        tables = set(filter(has_marker, connection.introspection.table_names()))
    return tables | {
        "replies" for reply in CachedReply.objects.all() if MARKER in decrypt(reply.content)
    }


def pages(person, study, *starts):
    """Yield the address and content of each page, and of each page or file that it links to."""
    waiting = [
        *starts,
        *(url(route.name, study) for route in in_study if not route.pattern.converters),
    ]
    seen, visits = set(), Counter()
    for address in waiting:
        with suppress(Resolver404):
            route = resolve(address.partition("?")[0]).url_name
            if address in seen or visits[route] >= PAGES_PER_ROUTE:
                continue
            seen.add(address)
            visits[route] += 1
            content = person.client.get(address, follow=True).getvalue().decode(errors="ignore")
            yield address, content
            for link in map(html.unescape, re.findall(r'href="([/?][^"#]*)"', content)):
                waiting.append(link if link[0] == "/" else address.partition("?")[0] + link)


def api_replies(person, study, *ids):
    """Try each of the ids in each of the study's paths."""
    client = person.api("read")
    for path in IN_STUDY:
        for rest in sorted({re.sub("<.*?>", str(one), path) for one in ids}):
            address = f"/api/v1/studies/{study.pk}{rest}"
            yield address, client.get(address).getvalue().decode(errors="ignore")


@contextmanager
def jobs_in_flight(monkeypatch):
    """Hold every waiting job, each in a worker of its own, between reading and its first write."""
    has_stopped, may_go_on, held, errors = threading.Semaphore(0), threading.Event(), {}, []

    def pausing(function):
        def paused(*arguments, **options):
            if (worker := threading.current_thread()) in workers and worker not in held:
                held[worker] = workers[worker]
                has_stopped.release()
                may_go_on.wait()
            return function(*arguments, **options)

        return paused

    def work(job):
        try:
            with suppress(Refusal):
                run_job(job.pk)
        except Exception as error:
            errors.append(error)
        finally:
            connection.close()
            has_stopped.release()

    sweep()
    workers = {
        threading.Thread(target=work, args=[job]): job.kind
        for job in Job.objects.filter(state="queued")
    }
    monkeypatch.setattr(Run, "writing", pausing(Run.writing))
    monkeypatch.setattr(freshness, "_lock", pausing(freshness._lock))
    for worker in workers:
        worker.start()
        has_stopped.acquire()
    try:
        yield set(held.values())
    finally:
        may_go_on.set()
        for worker in workers:
            worker.join()
    assert not errors
