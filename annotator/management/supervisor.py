"""The web server and the workers, as children that start, restart and stop together."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress

import psutil
from django.conf import settings
from django.db import connection

from annotator.domain.errors import Refusal
from annotator.models import Job, Worker

DEFAULT_PORT = 8000
# Threads for each queue, and how far it stands back so that pages stay quick.
WORKERS = {Job.Queue.DEFAULT: (4, 5), Job.Queue.MODELS: (1, 10), Job.Queue.TRAINING: (1, 15)}
SHORTEST_LIFE_SECONDS = 5


def listen(port: int | None) -> socket.socket:
    """Take the port that was asked for, or else the usual one, or else any that is free."""
    try:
        return socket.create_server(("127.0.0.1", DEFAULT_PORT if port is None else port))
    except (OSError, OverflowError):
        if port is None:
            return listen(0)
        raise Refusal(
            "Port %(port)s cannot be used. Choose another with --port.", port=port
        ) from None


def supervise(listener: socket.socket, announce: Callable[[], None]) -> None:
    """Run until interrupted. A job that is cut short resumes at the next start."""
    commands = {"web": _web_command(listener)}
    commands |= {queue: _worker_command(queue) for queue in WORKERS}
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    # Celery scolds root at every start, which would bury the link.
    environment["PYTHONWARNINGS"] = "ignore:You're running the worker with superuser"
    children: dict[str, tuple[subprocess.Popen[bytes], float]] = {}

    def start(name: str) -> None:
        child = subprocess.Popen(
            commands[name],
            env=environment,
            cwd=settings.HOME,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,  # Only chatter. Their logs go to stderr.
            pass_fds=[listener.fileno()] if name == "web" else [],
        )
        children[name] = child, time.monotonic()

    try:
        for name in commands:
            start(name)
        announce()  # The port is open already, so an early visitor only waits.
        while True:
            time.sleep(0.5)
            for name, (child, started) in list(children.items()):
                if child.poll() is not None:
                    if child.returncode > 0 and time.monotonic() - started < SHORTEST_LIFE_SECONDS:
                        raise Refusal("The %(name)s process cannot start; see above.", name=name)
                    start(name)
    except KeyboardInterrupt:
        pass
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        _stop_children()


def _stop_children() -> None:
    descendants = psutil.Process().children(recursive=True)
    for process in descendants:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    psutil.wait_procs(descendants, timeout=3)
    connection.close()
    Worker.objects.all().delete()


def _web_command(listener: socket.socket) -> list[str]:
    return [
        *(sys.executable, "-m", "gunicorn", "annotator.config.wsgi"),
        *("--bind", f"fd://{listener.fileno()}", "--workers", "2", "--threads", "8", "--preload"),
        *("--timeout", "300", "--keep-alive", "30", "--log-level", "error", "--no-control-socket"),
    ]


def _worker_command(queue: Job.Queue) -> list[str]:
    threads, niceness = WORKERS[queue]
    return [
        *("nice", "-n", str(niceness), sys.executable, "-m", "celery"),
        *("--quiet", "--app", settings.CELERY_APP, "--skip-checks", "worker"),
        *("--queues", queue, "--hostname", f"{queue}@%h"),
        *("--pool", "threads", "--concurrency", str(threads)),
        *("--without-gossip", "--without-mingle", "--without-heartbeat"),
    ]
