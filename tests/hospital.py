"""docker/compose.yaml's shape as real processes on loopback, each with a home of its own."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress

import boto3
import psutil
import requests
from platformdirs import user_cache_path

from tests.serving import MANAGE, ROOT


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(check, seconds=120):
    """Return the check's first true result. Until the deadline, an error is a false one."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(Exception):
            if result := check():
                return result
        time.sleep(0.3)
    result = check()
    assert result
    return result


def program(name, package):
    """The installed one, or else conda-forge's."""
    prefix = user_cache_path("pathways-tests") / package
    if found := shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin:{prefix}/bin"):
        return found
    code = "import asyncio, sys; from tests.hospital import install; asyncio.run(install(*sys.argv[1:]))"
    subprocess.run([sys.executable, "-c", code, package, prefix], cwd=ROOT, check=False)
    return str(prefix / "bin" / name)


async def install(package, prefix):
    import rattler

    records = await rattler.solve(
        ["conda-forge"], [package], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, prefix, show_progress=False)


class Hospital:
    """nginx with TLS, two web servers, two workers, a scheduler, PostgreSQL, Redis and SeaweedFS."""

    def __init__(self, folder, disk=None):
        self.folder, self.disk = folder, disk or folder  # The homes and the database lie on `disk`.
        self.commands, self.processes = {}, {}
        self.ports = {name: free_port() for name in ("proxy", "web-1", "web-2", "redis", "s3")}
        self.origin = f"https://localhost:{self.ports['proxy']}"
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if name not in ("DATABASE_URL", "DJANGO_ALLOW_ASYNC_UNSAFE")
        } | {
            "PATHWAYS_URL": self.origin,
            "PATHWAYS_SECRETS": str(folder / "secrets.json"),
            "PATHWAYS_BROKER_URL": f"redis://127.0.0.1:{self.ports['redis']}/0",
            "PATHWAYS_S3_BUCKET": "pathways",
            "PATHWAYS_METRICS_TOKEN": "fictional",
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.ports['s3']}",
            "AWS_ACCESS_KEY_ID": "fictional",
            "AWS_SECRET_ACCESS_KEY": "fictional",
            "AWS_DEFAULT_REGION": "us-east-1",
        }

    def __enter__(self):
        try:
            self._start_services()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        for name in reversed(list(self.processes)):
            self.kill(name)
        with suppress(FileNotFoundError):
            self.kill_postgres()

    def _start_services(self):
        self.start(
            "redis",
            [
                program("redis-server", "redis-server"),
                "--bind",
                "127.0.0.1",
                "--port",
                self.ports["redis"],
                "--save",
                "",
            ],
        )
        (store := self.folder / "store").mkdir()
        parts = [
            f"-{part}.port{grpc}={free_port()}"
            for part in ("master", "volume", "filer")
            for grpc in ("", ".grpc")
        ]
        self.start(
            "s3",
            [
                program("weed", "seaweedfs"),
                "server",
                f"-dir={store}",
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                *parts,
                "-master.volumeSizeLimitMB=64",
                "-volume.max=30",
                "-volume.minFreeSpace=0",
                "-s3",
                f"-s3.port={self.ports['s3']}",
                f"-s3.port.grpc={free_port()}",
                "-s3.port.iceberg=0",
            ],
        )
        # One more home runs nothing but its private cluster, which the rest use as a server.
        keeper = (
            "import time; from annotator.config.private_database import *\n"
            "with private_database():\n print(private_database_url(), flush=True)\n"
            " while not time.sleep(1):\n  try: revive_private_database()\n  except Exception: pass"
        )
        self.start("postgres", [sys.executable, "-c", keeper])
        self.environment["DATABASE_URL"] = eventually(
            lambda: re.search("postgresql://.*", self.log("postgres"))[0]
        )
        self.s3 = boto3.client(
            "s3",
            "us-east-1",
            endpoint_url=self.environment["AWS_ENDPOINT_URL"],
            aws_access_key_id="fictional",
            aws_secret_access_key="fictional",
        )
        eventually(lambda: self.s3.create_bucket(Bucket="pathways"))

    def open_doors(self):
        for name in ("web-1", "web-2"):
            self.start(name, [*MANAGE, "serve", "--only", "web", "--port", self.ports[name]])
        self.start("worker-1", [*MANAGE, "serve", "--only", "scheduler", "screening", "default"])
        self.start("worker-2", [*MANAGE, "serve", "--only", "models", "llm", "training"])
        subprocess.run(
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out certificate.pem "
            "-subj /CN=localhost -addext subjectAltName=DNS:localhost".split(),
            cwd=self.folder,
            check=True,
            capture_output=True,
        )
        servers = "".join(
            f"server 127.0.0.1:{self.ports[name]} max_fails=0;" for name in ("web-1", "web-2")
        )
        site = (
            (ROOT / "docker" / "nginx.conf")
            .read_text()
            .replace("server web:8000 max_fails=0;", servers)
        )
        site = site.replace("listen 443", f"listen 127.0.0.1:{self.ports['proxy']}").replace(
            "/etc/nginx/tls", str(self.folder)
        )
        temporary = "".join(
            f"{kind}_temp_path {self.folder}/{kind};"
            for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (self.folder / "nginx.conf").write_text(
            f"daemon off; pid {self.folder}/nginx.pid; events {{}} http {{ {temporary}\n{site} }}"
        )
        self.start(
            "proxy", [program("nginx", "nginx"), "-e", "stderr", "-c", self.folder / "nginx.conf"]
        )
        for name in ("web-1", "web-2"):
            eventually(
                lambda name=name: (
                    requests.get(f"http://127.0.0.1:{self.ports[name]}/readyz", timeout=30).ok
                )
            )

    def in_home(self, name):
        return self.environment | {"PATHWAYS_HOME": str(self.disk / name)}

    def start(self, name, words=None):
        self.commands[name] = words or self.commands[name]
        with (self.folder / f"{name}.log").open("ab") as log:
            self.processes[name] = subprocess.Popen(
                list(map(str, self.commands[name])),
                env=self.in_home(name),
                cwd=ROOT if name == "postgres" else self.folder,
                stdout=log,
                stderr=log,
            )

    def kill(self, name):
        process = self.processes.pop(name)
        with suppress(psutil.NoSuchProcess):
            _kill_family(process.pid)
        process.wait()

    def kill_postgres(self):
        with suppress(psutil.NoSuchProcess):
            _kill_family(
                int((self.disk / "postgres" / "postgres" / "postmaster.pid").read_text().split()[0])
            )

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def run(self, *words, status=0):
        done = subprocess.run(
            [*MANAGE, *map(str, words)], env=self.in_home("console"), capture_output=True, text=True
        )
        assert done.returncode == status, done.stderr + done.stdout
        return json.loads(done.stdout) if done.stdout.startswith("{") else done.stdout + done.stderr

    def client(self, token=""):
        session = requests.Session()
        session.verify, session.trust_env = str(self.folder / "certificate.pem"), False
        if token:
            session.headers["Authorization"] = f"Bearer {token}"
        return session


def _kill_family(pid):
    parent = psutil.Process(pid)
    parent.suspend()  # Or it would start its children again.
    for process in [*parent.children(recursive=True), parent]:
        with suppress(psutil.NoSuchProcess):
            process.kill()
