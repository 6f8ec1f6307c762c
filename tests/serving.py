import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil

MANAGE = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]


def in_home(home):
    return os.environ | {"PATHWAYS_HOME": str(home)}


@contextmanager
def serving(home, *words):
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
    assert not list(home.rglob("postmaster.pid"))
