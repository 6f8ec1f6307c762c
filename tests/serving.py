import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

import psutil
import psycopg
from filelock import FileLock
from platformdirs import user_cache_path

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


def migrated(home):
    """Fill a home with an empty database. Migrating takes seconds, so it is done once and copied."""
    sources = [*sorted((ROOT / "annotator/migrations").glob("*.py")), ROOT / "requirements.lock"]
    digest = sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
    cache = user_cache_path("pathways-tests", ensure_exists=True)
    template = cache / f"home-{digest}"
    with FileLock(f"{template}.lock"):
        if not template.exists():
            for old in cache.glob("home-*/"):
                if old.stat().st_mtime < time.time() - 3600:
                    shutil.rmtree(old, ignore_errors=True)
            run(draft := Path(tempfile.mkdtemp(prefix="home-", dir=cache)), "createcachetable")
            draft.rename(template)
        home.mkdir(mode=0o700, exist_ok=True)
        # Unlike shutil, cp keeps the owner of root's cluster.
        subprocess.run(
            ["cp", "-pR", template / "postgres", template / "secrets.json", home], check=True
        )
    with (home / "postgres/postgresql.auto.conf").open("a") as settings:
        settings.write("fsync = off\n")  # No test cuts the power.
    return home
