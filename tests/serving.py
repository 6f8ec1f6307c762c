import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import psycopg

ROOT = Path(__file__).parent.parent
MANAGE = [sys.executable, str(ROOT / "manage.py")]


def in_home(home):
    return os.environ | {"PATHWAYS_HOME": str(home)}


@contextmanager
def serving(home, *words, leaves_database=False):
    """Yield the link that it prints and its origin. Ctrl-C must leave nothing running."""
    server = subprocess.Popen(
        [*MANAGE, *words, "--port", "0"], env=in_home(home), stdout=subprocess.PIPE, text=True
    )
    try:
        link = next(line.strip() for line in server.stdout if "http://" in line)
        yield link, re.match(r"http://[^/]+", link)[0]
    finally:
        children = psutil.Process(server.pid).children(recursive=True)
        server.send_signal(signal.SIGINT)
        status = server.wait(60)
    assert status == 0
    assert not any(child.is_running() for child in children)
    assert leaves_database or not list(home.rglob("postmaster.pid"))


def run(home, *words, status=0):
    done = subprocess.run(
        [*MANAGE, *map(str, words)], env=in_home(home), capture_output=True, text=True
    )
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


KEEPER = """
from annotator.config.private_database import *
SERVER_SETTINGS["fsync"] = "off"
with private_database():
    print(private_database_url(), flush=True)
    input()
"""


@contextmanager
def database_of(home):
    """Keep a home's own cluster running, unmigrated, and yield a connection to it."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    keeper = subprocess.Popen([sys.executable, "-c", KEEPER], env=in_home(home), cwd=ROOT, **pipes)
    try:
        with psycopg.connect(keeper.stdout.readline().strip(), autocommit=True) as connection:
            yield connection
    finally:
        keeper.communicate("\n")
