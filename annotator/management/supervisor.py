"""The web server and the workers, as children that start, restart and stop together."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress

import psutil
from django.conf import settings
from django.db import DatabaseError, connection
from django.utils.module_loading import import_string

from annotator.actions.operations.files import tidy_this_machine
from annotator.domain.errors import Refusal
from annotator.models import Worker
from annotator.models.operations.files import scratch
from annotator.models.operations.jobs import SCHEDULER
from annotator.pipelines.operations.broker import prepare_broker
from annotator.pipelines.operations.pulse import beat, keep_doing, machine_name, stopping
from annotator.pipelines.operations.sweeping import keep_house, sweep

DEFAULT_PORT = 8000
WEB_PROCESSES = 4  # Even on two cores: requests in one process queue for the GIL at every query.
# Threads for each queue, and how far it stands back so that pages stay quick.
WORKERS = {
    "screening": (4, 5),
    "default": (4, 8),
    "models": (1, 15),
    "llm": (16, 15),
    "training": (1, 19),
}
PARTS = ("web", SCHEDULER, *WORKERS)
SHORTEST_LIFE_SECONDS = 5
GRACE_SECONDS = 20  # For requests to finish, and jobs to be handed back.
HOUSEKEEPING_SECONDS = 60


def listen(host: str, port: int | None) -> socket.socket:
    """Take the port that was asked for, or else the usual one, or else any that is free."""
    try:
        listener = socket.create_server(
            (host, DEFAULT_PORT if port is None else port), backlog=1024
        )
    except OSError, OverflowError:
        if port is None:
            return listen(host, 0)
        raise Refusal(
            "Port %(port)s cannot be used. Choose another with --port.", port=port
        ) from None
    # Or a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def supervise(
    parts: Sequence[str], listener: socket.socket | None, announce: Callable[[], None]
) -> None:
    """Run until interrupted. Running jobs are then handed back, and resume at the next start."""
    commands = {"web": _web_command(listener)} if listener else {}
    commands |= {queue: _worker_command(queue) for queue in WORKERS if queue in parts}
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    # Celery scolds root at every start, which would bury the link.
    environment["PYTHONWARNINGS"] = "ignore:You're running the worker with superuser"
    environment["PATHWAYS_MACHINE"] = machine_name()
    children: dict[str, tuple[subprocess.Popen[bytes], float]] = {}

    def start(name: str) -> None:
        child = subprocess.Popen(
            commands[name],
            env=environment
            | ({"PROMETHEUS_MULTIPROC_DIR": str(counters)} if name == "web" else {}),
            cwd=settings.HOME,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,  # Only chatter. Their logs go to stderr.
            pass_fds=[listener.fileno()] if listener and name == "web" else [],
        )
        children[name] = child, time.monotonic()

    prepare_broker()
    folders = ExitStack()
    counters = folders.enter_context(scratch())
    try:
        for name in commands:
            start(name)
        keep_doing(tidy_this_machine, HOUSEKEEPING_SECONDS)
        if SCHEDULER in parts:
            keep_doing(lambda: beat([SCHEDULER]))
            keep_doing(sweep)
            keep_doing(keep_house, HOUSEKEEPING_SECONDS)
        announce()  # The port is open already, so an early visitor only waits.
        while True:
            time.sleep(0.5)
            _watch_database()
            for name, (child, started) in list(children.items()):
                if child.poll() is not None:
                    if child.returncode > 0 and time.monotonic() - started < SHORTEST_LIFE_SECONDS:
                        raise Refusal("The %(name)s process cannot start; see above.", name=name)
                    start(name)
    except KeyboardInterrupt:
        pass
    finally:
        for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(ending, signal.SIG_IGN)
        stopping.set()
        _stop_children()
        folders.close()


def _watch_database() -> None:
    if connection.connection is None or not connection.is_usable():
        connection.close()
        with suppress(Refusal, DatabaseError):  # It may still be going down, or coming up.
            import_string(settings.DATABASE_REVIVER)()
            connection.ensure_connection()


def _stop_children() -> None:
    running = psutil.Process().children(recursive=True)
    for ending, seconds in ((signal.SIGTERM, GRACE_SECONDS), (signal.SIGKILL, 3)):
        for process in running:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(ending)
        running = psutil.wait_procs(running, timeout=seconds)[1]
    connection.close()
    (settings.HOME / "alive" / machine_name()).unlink(missing_ok=True)
    with suppress(DatabaseError):
        Worker.objects.filter(machine=machine_name()).delete()


def _web_command(listener: socket.socket) -> list[str]:
    return [
        *(sys.executable, "-m", "gunicorn", "annotator.config.wsgi"),
        *("--bind", f"fd://{listener.fileno()}", "--preload"),
        *("--workers", str(WEB_PROCESSES), "--threads", "8"),
        *("--graceful-timeout", "5"),
        *("--timeout", "300", "--keep-alive", "30", "--log-level", "error", "--no-control-socket"),
    ]


def _worker_command(queue: str) -> list[str]:
    threads, niceness = WORKERS[queue]
    return [
        *("nice", "-n", str(niceness), sys.executable, "-m", "celery"),
        *("--quiet", "--app", settings.CELERY_APP, "--skip-checks", "worker"),
        *("--queues", queue, "--hostname", f"{queue}@%h"),
        *("--pool", "threads", "--concurrency", str(threads)),
        *("--without-gossip", "--without-mingle", "--without-heartbeat"),
    ]
