from datetime import timedelta
from importlib import import_module
from pathlib import Path

import pytest
from celery.signals import worker_shutting_down
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

import annotator.tasks  # noqa: F401 (it listens for Celery's signals)
from annotator.actions.learning.registry import TRAIN
from annotator.actions.operations.jobs import create_job, send
from annotator.config.celery import app
from annotator.models import Job, Post, Worker
from annotator.pipelines.operations.pulse import stopping
from annotator.pipelines.operations.running import JobStopped, Run, function_of, run_job
from annotator.pipelines.operations.sweeping import MAX_ATTEMPTS, sweep
from tests.cast import work_off


@pytest.fixture
def job(study, ada):
    batch = ada.uploads(study, b"text\nOne post.\n", "posts.csv")
    ada.posts("import", study, batch.pk, confirm="")
    batch.refresh_from_db()
    return batch.job


def goes_silent(job, attempt):
    Job.objects.filter(pk=job.pk).update(
        state="running", attempt=attempt, heartbeat_at=timezone.now() - timedelta(minutes=5)
    )
    job.refresh_from_db()


def test_the_page_says_when_no_worker_is_running(study, ada):
    assert (
        "No worker is running"
        in ada.posts("imports", study, file=SimpleUploadedFile("a.csv", b"text\nHello")).text
    )


def test_a_dead_broker_is_reported_and_the_job_is_kept(study, ada, job, monkeypatch, tmp_path):
    Worker.objects.create(queue="default", seen_at=timezone.now())
    monkeypatch.setitem(
        app.conf, "broker_write_url", f"sqla+postgresql+psycopg:///none?host={tmp_path}"
    )
    send(job)
    page = ada.reads("job", study, job.pk)
    assert "broker cannot be reached" in page and "Try again" in page


def test_a_task_delivered_twice_runs_once(job):
    assert run_job(job.pk)["posts"] == 1
    assert run_job(job.pk) is None
    assert Post.objects.count() == 1


def test_a_dead_workers_job_resumes_and_its_late_writes_are_refused(job):
    goes_silent(job, attempt=1)
    late = Run(job)
    work_off()
    assert Post.objects.count() == 1
    with pytest.raises(JobStopped), late.writing():
        Post.objects.update(language="xx")
    assert Post.objects.get().language == "en"


def test_a_job_that_keeps_killing_its_worker_fails_visibly_and_can_be_retried(study, ada, job):
    goes_silent(job, attempt=MAX_ATTEMPTS)
    sweep()
    assert "The worker stopped" in ada.reads("jobs", study)
    ada.posts("job", study, job.pk, retry="")
    work_off()
    assert Post.objects.count() == 1


def test_a_cancelled_job_does_not_run(study, ada, job):
    ada.posts("job", study, job.pk)
    work_off()
    assert not Post.objects.exists()


def test_a_killed_commands_job_is_not_taken_up_by_a_server(study):
    running, unstarted = create_job(TRAIN, study), create_job(TRAIN, study)
    goes_silent(running, attempt=1)
    Job.objects.filter(pk=unstarted.pk).update(created_at=timezone.now() - timedelta(minutes=5))
    work_off()
    assert (
        list(study.jobs.filter(kind=TRAIN.name).values_list("state", flat=True))
        == ["cancelled"] * 2
    )


def test_a_stopping_worker_hands_its_job_back(job):
    worker_shutting_down.send(sender="test")
    try:
        with pytest.raises(JobStopped):
            run_job(job.pk)
    finally:
        stopping.clear()
    job.refresh_from_db()
    assert (job.state, job.attempt, Post.objects.count()) == ("queued", 0, 0)
    assert run_job(job.pk)["posts"] == 1


def test_every_kind_that_version_1_stored_still_names_a_function():
    for name in import_module("annotator.migrations.0002_operations").NAMES.values():
        assert callable(function_of(name))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's full device")
@pytest.mark.filterwarnings("ignore:Exception ignored .* <function ZipFile")
def test_a_full_disk_is_named_even_when_a_library_wraps_the_error(job, monkeypatch):
    def write_workbook(*given, **options):
        Workbook("/dev/full").close()

    monkeypatch.setattr("annotator.pipelines.posts.importing.files.import_file", write_workbook)
    with pytest.raises(FileCreateError):
        run_job(job.pk)
    job.refresh_from_db()
    assert job.error_text.startswith("The disk is full")
