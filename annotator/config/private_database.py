"""The PostgreSQL cluster in the home. It runs while at least one command is using it."""

import fcntl
import hashlib
import os
import pwd
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock

from annotator.config.home import home, secret
from annotator.config.postgres_programs import programs_for
from annotator.domain.errors import Refusal

SERVER_SETTINGS = {
    "listen_addresses": "",
    "shared_buffers": "512MB",
    "work_mem": "32MB",
    "maintenance_work_mem": "256MB",
    "max_wal_size": "4GB",
    "random_page_cost": "1.1",
    "jit": "off",
    # A failed statement or row would carry post text into the log.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
}


def private_database_url() -> str:
    socket = quote(str(_socket_folder()), safe="")
    return f"postgresql://pathways:{secret('database')}@{socket}:5432/postgres"


@contextmanager
def private_database() -> Iterator[None]:
    """Start the cluster if need be. The last user to leave stops it."""
    cluster = home() / "postgres"
    turn = FileLock(home() / "postgres.lock")
    with (home() / "postgres-users.lock").open("w") as users:
        with turn:
            fcntl.flock(users, fcntl.LOCK_SH)
            if not cluster.exists():
                _create(cluster)
            programs = _start_if_stopped(cluster)
        try:
            yield
        finally:
            with turn:
                try:
                    fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    pass
                else:
                    _run(programs / "pg_ctl", cluster, "stop", "--mode=fast")
                    shutil.rmtree(_socket_folder(), ignore_errors=True)
                fcntl.flock(users, fcntl.LOCK_UN)


def revive_private_database() -> None:
    """For a server that is running: start the cluster again if it was killed."""
    if not os.environ.get("DATABASE_URL"):
        with FileLock(home() / "postgres.lock"):
            _start_if_stopped(home() / "postgres")


def _start_if_stopped(cluster: Path) -> Path:
    programs = programs_for(int((cluster / "PG_VERSION").read_text()))
    _claim_socket_folder()
    if _run(programs / "pg_ctl", cluster, "status").returncode:
        _start(programs, cluster)
    return programs


def _socket_folder() -> Path:
    # Not in the home: a socket's path is limited to about 100 bytes.
    name = hashlib.sha256(f"{home()}{secret('database')}".encode()).hexdigest()[:20]
    return Path("/tmp") / f"pathways-{name}"


def _server_account() -> pwd.struct_passwd | None:
    """PostgreSQL refuses to run as root."""
    if os.geteuid() != 0:
        return None
    try:
        return pwd.getpwnam("postgres")
    except KeyError:
        return pwd.getpwnam("nobody")


def _make_server_folder(folder: Path) -> None:
    folder.mkdir(mode=0o700)
    if account := _server_account():
        os.chown(folder, account.pw_uid, account.pw_gid)


def _claim_socket_folder() -> None:
    folder, account = _socket_folder(), _server_account()
    if not os.path.lexists(folder):
        _make_server_folder(folder)
    if folder.lstat().st_uid != (account.pw_uid if account else os.geteuid()):
        raise Refusal("%(folder)s belongs to another user. Have it removed.", folder=folder)


def _create(cluster: Path) -> None:
    # Made aside and renamed, so that an interrupted first start leaves no half cluster.
    draft = cluster.with_suffix(".new")
    shutil.rmtree(draft, ignore_errors=True)
    _make_server_folder(draft)
    password, writer = os.pipe()
    os.write(writer, secret("database").encode())
    os.close(writer)
    if account := _server_account():
        os.fchown(password, account.pw_uid, account.pw_gid)
    options = ["--username=pathways", "--auth=scram-sha-256", "--pwfile=/dev/stdin"]
    options += ["--encoding=UTF8", "--locale=C", "--lc-ctype=" + _unicode_locale()]
    result = _run(programs_for(None) / "initdb", draft, *options, stdin=password)
    os.close(password)
    if result.returncode:
        raise Refusal("The database could not be created: %(why)s", why=result.stderr.strip())
    draft.rename(cluster)


def _unicode_locale() -> str:
    """Searching without regard to case needs more than ASCII."""
    return "en_US.UTF-8" if os.uname().sysname == "Darwin" else "C.UTF-8"


def _start(programs: Path, cluster: Path) -> None:
    settings = SERVER_SETTINGS | {"unix_socket_directories": str(_socket_folder())}
    options = " ".join(f"-c {name}='{value}'" for name, value in settings.items())
    if _run(
        programs / "pg_ctl", cluster, "start", "--timeout=600", "-o", options, log=True
    ).returncode:
        last_lines = (cluster / "server.log").read_text(errors="replace").splitlines()[-5:]
        raise Refusal("The database did not start:\n%(log)s", log="\n".join(last_lines))


def _run(
    program: Path, cluster: Path, *words: str, log: bool = False, stdin: int = subprocess.DEVNULL
) -> subprocess.CompletedProcess[str]:
    account = _server_account()
    handle = os.open(cluster, os.O_RDONLY)
    # Only for root, as in a Linux container: the server's account may not pass through root's
    # folders, but can use an open handle.
    path = f"/proc/self/fd/{handle}" if account and sys.platform == "linux" else str(cluster)
    try:
        return subprocess.run(
            [program, "-D", path, *words, *(["-l", f"{path}/server.log"] if log else [])],
            user=account and account.pw_uid,
            group=account and account.pw_gid,
            extra_groups=account and [],
            env={"PATH": os.defpath, "LC_ALL": "C"},  # With none, the server quits on macOS.
            pass_fds=[handle],
            cwd="/",
            start_new_session=True,
            stdin=stdin,
            capture_output=True,
            text=True,
        )
    finally:
        os.close(handle)
