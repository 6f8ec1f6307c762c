"""Every test runs against a real PostgreSQL, in a home of its own. All test posts are invented."""

import gc
import os
import shutil
import tempfile
from pathlib import Path

for name in [name for name in os.environ if name == "DATABASE_URL" or name.startswith("PATHWAYS_")]:
    os.environ.pop(name, None)
HOME = Path(tempfile.mkdtemp(prefix="pathways-tests-"))
os.environ.update(
    PATHWAYS_HOME=str(HOME),
    DJANGO_SETTINGS_MODULE="annotator.config.settings",
    DJANGO_ALLOW_ASYNC_UNSAFE="1",  # Playwright keeps an event loop in the test's thread.
)

from annotator.config.cli import GC_THRESHOLD
from tests.serving import migrated

migrated(HOME)
gc.set_threshold(GC_THRESHOLD)

import django
import pytest
from hypothesis import HealthCheck, settings

django.setup()

from annotator.config.preparation import compile_translations
from annotator.config.private_database import private_database
from annotator.models import Role
from tests.cast import Person
from tests.chat_server import ChatServer

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
compile_translations()


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    # Or each worker would load the settings before this file has given it a home of its own.
    del os.environ["DJANGO_SETTINGS_MODULE"]


def pytest_unconfigure():
    shutil.rmtree(HOME, ignore_errors=True)


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    # A live server's threads must not keep connections, or the database could not be dropped.
    django.conf.settings.DATABASES["default"]["CONN_MAX_AGE"] = 0
    django.conf.settings.DATABASES["default"]["TEST"]["TEMPLATE"] = "postgres"
    with private_database():
        yield


@pytest.fixture
def ada(db):
    return Person("Ada", Role.ADMIN)


@pytest.fixture
def jia(db):
    return Person("Jia", Role.JUNIOR)


@pytest.fixture
def jon(db):
    return Person("Jon", Role.JUNIOR)


@pytest.fixture
def sara(db):
    return Person("Sara", Role.SENIOR)


@pytest.fixture
def study(ada, jia, jon, sara):
    return ada.opens_study(jia, jon, sara)


@pytest.fixture
def chat_server():
    with ChatServer() as server:
        yield server
