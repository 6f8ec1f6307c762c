"""Running real commands in a home that is thrown away afterwards."""

import json
import re
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.serving import MANAGE, in_home


class Pathways:
    def __init__(self, folder: Path):
        self.folder = folder
        self.home = folder / "home"
        self.environment = in_home(self.home)
        self.environment.pop("DATABASE_URL", None)
        self.seconds = self.peak_mb = 0

    def __call__(self, *words):
        """Run a command, note its time and memory, and return what --json gives."""
        flags = (
            [] if words[0] in ("shell", "allow_llm", "export_model", "import_model") else ["--json"]
        )
        started = time.monotonic()
        words = [*MANAGE, *map(str, words), *flags]
        with subprocess.Popen(words, env=self.environment, stdout=subprocess.PIPE) as process:
            while True:
                # The kernel's own figure for a child starts at this process's size.
                if peak := re.search(
                    r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()
                ):
                    self.peak_mb = int(peak[1]) // 1024
                with suppress(subprocess.TimeoutExpired):
                    output = process.communicate(timeout=0.1)[0]
                    break
        self.seconds = time.monotonic() - started
        if process.returncode:
            raise RuntimeError(f"{words[2]} failed")
        return json.loads(output) if output.startswith(b"{") else None

    def inside(self, function, *arguments):
        """Call a function of the benchmarks with this home's database."""
        call = f"{function.__name__}(*{arguments!r})"
        return self(
            "shell",
            "--no-imports",
            "-c",
            f"import json; from {function.__module__} import *; print(json.dumps({call}))",
        )


@contextmanager
def scratch_home():
    with tempfile.TemporaryDirectory() as folder:
        yield Pathways(Path(folder))
