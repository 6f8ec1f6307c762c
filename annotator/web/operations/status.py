"""For whoever runs the installation: health, readiness, metrics and the status page."""

import hmac
import os
import time
from collections.abc import Callable, Iterator

from django.conf import settings
from django.db import DatabaseError, connection
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Histogram,
    generate_latest,
    multiprocess,
)
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from annotator.access import require_owner
from annotator.models import Flag
from annotator.queries.operations.status import installation_status
from annotator.web.guards import Request, signed_in

REQUEST_SECONDS = Histogram(
    "pathways_request_seconds",
    "Time to answer",
    ["route", "status"],
    buckets=(0.05, 0.1, 0.2, 0.5, 2, 10),
    registry=None,
)


def timing_middleware(
    respond: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def timed(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = respond(request)
        route = request.resolver_match.route if request.resolver_match else "other"
        REQUEST_SECONDS.labels(route, f"{response.status_code // 100}xx").observe(
            time.perf_counter() - started
        )
        return response

    return timed


def health(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok", "text/plain")


def readiness(request: HttpRequest) -> HttpResponse:
    """Only the database counts: raters can work while the broker or a worker is down."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT FROM annotator_installation")
    except DatabaseError:
        return HttpResponse("The database cannot be reached.", "text/plain", status=503)
    return HttpResponse("ok", "text/plain")


class _Gauges(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        found, now = installation_status(), timezone.now()
        for name, meaning, read in (
            ("workers", "Live workers", lambda queue: len(queue.workers)),
            ("jobs_queued", "Jobs that wait", lambda queue: queue.queued),
            ("jobs_running", "Jobs that run", lambda queue: queue.running),
            ("jobs_failed", "Jobs that failed in the last day", lambda queue: queue.failed),
            (
                "longest_wait_seconds",
                "Age of the oldest waiting job",
                lambda queue: (now - (queue.oldest or now)).total_seconds(),
            ),
        ):
            family = GaugeMetricFamily(f"pathways_{name}", meaning, labels=["queue"])
            for queue in found.queues:
                family.add_metric([queue.name], read(queue))
            yield family
        overdue = Flag.objects.filter(state=Flag.State.OPEN, is_overdue=True, project__is_live=True)
        yield GaugeMetricFamily(
            "pathways_flags_overdue", "Flags past their deadline", overdue.count()
        )
        yield GaugeMetricFamily(
            "pathways_disk_free_bytes", "Free space in the home", found.free_bytes
        )
        yield GaugeMetricFamily(
            "pathways_database_bytes", "Size of the database", found.database_bytes
        )
        made = found.backup.created_at.timestamp() if found.backup else 0
        yield GaugeMetricFamily(
            "pathways_last_backup_timestamp_seconds", "When the last backup began", made
        )


def metrics(request: HttpRequest) -> HttpResponse:
    given = request.headers.get("Authorization", "").encode()
    if not settings.METRICS_TOKEN or not hmac.compare_digest(
        given, f"Bearer {settings.METRICS_TOKEN}".encode()
    ):
        raise Http404
    registry = CollectorRegistry()
    registry.register(_Gauges())
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        multiprocess.MultiProcessCollector(registry)
    else:
        registry.register(REQUEST_SECONDS)
    return HttpResponse(generate_latest(registry), CONTENT_TYPE_LATEST)


@signed_in
def status(request: Request) -> HttpResponse:
    require_owner(request.user)
    return render(request, "operations/status.html", {"status": installation_status()})
