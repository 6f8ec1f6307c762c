import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from tests.serving import ROOT, database_of, in_home, migrated

FIRST_START = """
import django; django.setup()
from annotator.config.celery import app
from annotator.pipelines.operations.broker import forget_delivered_messages, prepare_broker
prepare_broker()
with app.connection_for_write() as broker:
    for queue in ("default", "models"):
        app.send_task("run_job", ["none"], queue=queue, connection=broker)
    assert broker.default_channel.basic_get("default", no_ack=True)
forget_delivered_messages()
"""


def test_first_starts_share_the_brokers_tables_and_delivered_messages_go(tmp_path):
    def start(_):
        words = [sys.executable, "-c", FIRST_START]
        return subprocess.run(words, env=in_home(tmp_path), cwd=ROOT).returncode

    with database_of(migrated(tmp_path)) as database, ThreadPoolExecutor() as pool:
        assert list(pool.map(start, range(3))) == [0] * 3
        assert database.execute("SELECT visible FROM kombu_message").fetchall() == [(True,)] * 3
