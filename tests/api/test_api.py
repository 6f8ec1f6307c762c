import re
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from rest_framework.throttling import UserRateThrottle

from annotator.actions.accounts.tokens import create_token
from annotator.models import Token
from tests.cast import work_off


def caller(person, study):
    client = person.api()

    def call(path, body=None, **query):
        path = f"/api/v1/studies/{study.pk}/{path}"
        response = (
            client.get(path, query) if body is None else client.post(path, body, "application/json")
        )
        assert response.status_code < 300, response.text
        return b"".join(response) if response.streaming else response.content and response.json()

    return call


def test_the_loop_through_the_api(study, ada, jia, jon, sara):
    admin, first, second, senior = (caller(person, study) for person in (ada, jia, jon, sara))
    assert (
        admin("posts", {"posts": [{"text": "I failed. I am a fool.", "split": "train"}]})["posts"]
        == 1
    )
    work_off()
    for junior, belief in ((first, "b.labeling"), (second, "b.blaming")):
        junior(
            "annotations",
            {"assignment": junior("queue", {})["id"], "labels": [["a.life"], [belief]]},
        )
    assert first("queue", {}) == b""

    [dispute] = senior("adjudications")["results"]
    senior("adjudications", dispute | {"labels": [["a.life"], ["b.labeling"]]})
    work_off()
    summary = senior("summaries", post=dispute["post"])["results"][0]
    assert senior("signatures", summary | {"based_on": summary["revision"]})["state"] == "signed"
    assert senior("agreement")["figures"]["parents"]["alpha"] == 1
    assert len(senior("posts/search", {"text": "fool", "label": "b"})["results"]) == 1

    jobs = [admin("datasets", {"format": "jsonl"}), admin("models", {})]
    work_off()
    exported, trained = (admin(f"jobs/{job['id']}")["result"] for job in jobs)
    assert b'"summaries":[{"part"' in admin(f"files/{exported['file']}")
    assert admin(f"models/{trained['model']}/promotion", {})["is_in_use"]
    assert admin("predict", {"texts": ["I am a fool."]})["results"][0][0]["labels"] == [
        "b.labeling"
    ]


def test_cursors_walk_every_post_of_an_upload_once(study, ada):
    client, content = ada.api(), "text\n" + "\n".join(f"Post {number}" for number in range(5))
    client.post(
        f"/api/v1/studies/{study.pk}/imports",
        {"file": SimpleUploadedFile("a.csv", content.encode())},
    )
    work_off()
    link, texts = f"/api/v1/studies/{study.pk}/posts?page_size=2", []
    while link:
        page = client.get(link).json()
        link, texts = page["next"], texts + [post["text"] for post in page["results"]]
    assert texts == content.split("\n")[1:]


def test_tokens_are_hashed_scoped_expiring_and_revocable(study, ada):
    secret = ada.client.post(
        "/account/", {"token": "", "token-name": "R", "token-scope": "read", "token-days": 1}
    ).context["secret"]
    assert secret not in str(list(Token.objects.values())) + ada.client.get("/account/").text

    def status(method):
        return method("/api/v1/projects", headers={"Authorization": f"Bearer {secret}"}).status_code

    assert (status(ada.client.get), status(ada.client.post)) == (200, 403)
    Token.objects.update(expires_at=timezone.now())
    assert status(ada.client.get) == 401
    Token.objects.update(expires_at=timezone.now() + timedelta(days=1))
    ada.client.post("/account/", {"revoke": Token.objects.get().pk})
    assert status(ada.client.get) == 401


def test_every_error_has_one_shape(study, ada, monkeypatch):
    client, posts = ada.api(), f"/api/v1/studies/{study.pk}/posts"
    responses = [
        client.post(posts, "{", "application/json"),
        client.post(posts, "[" * 100_000, "application/json"),
        client.post(posts, " " * 21 * 2**20, "application/json"),
        client.post(posts, {"posts": []}, "application/json"),
        client.post(posts, {"posts": [{"text": "Hi", "labels": ["nonsense"]}]}, "application/json"),
        client.get("/api/v1/nothing"),
        client.put(posts),
    ]
    monkeypatch.setitem(UserRateThrottle.THROTTLE_RATES, "user", "1/minute")
    responses.append(client.get(posts))
    assert [response.status_code for response in responses] == [
        400,
        413,
        413,
        400,
        400,
        404,
        405,
        429,
    ]
    assert all(
        response.json()["error"].keys() == {"code", "message", "invalid"} for response in responses
    )


@pytest.fixture
def token(live_server, transactional_db, ada):
    return create_token(ada.user, name="test", scope="write", days=1)


def test_the_worked_example_runs(live_server, token):
    [program] = re.findall(
        r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/api.md").read_text(), re.DOTALL
    )
    environment = {"PATHWAYS_API": f"{live_server.url}/api/v1", "PATHWAYS_TOKEN": token}
    with subprocess.Popen(
        [sys.executable, "-c", program], env=environment, stdout=subprocess.PIPE, text=True
    ) as example:
        while example.poll() is None:
            work_off()
        assert example.returncode == 0 and "['a.study_work']" in example.stdout.read()


def test_schemathesis_finds_no_server_error_or_schema_violation(
    live_server, token, study, ada, tmp_path
):
    item, _ = ada.adds_posts(
        study, {"text": "I am a fool.", "labels": ["b.labeling"]}, "I failed. I cried."
    )
    (tmp_path / "schemathesis.toml").write_text(
        f'[parameters]\nstudy_id = "{study.pk}"\n"path.post_id" = {item.pk}\n"path.job_id" = "{study.jobs.first().pk}"\n'
    )
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    words = [
        "run",
        f"{live_server.url}/api/v1/openapi.json",
        "-H",
        f"Authorization: Bearer {token}",
        "--checks",
        checks,
    ]
    words += [
        "--seed",
        "0",
        "--max-examples",
        "12",
        "--phases",
        "fuzzing",
        "--suppress-health-check",
        "all",
    ]
    result = subprocess.run(
        [Path(sys.executable).with_name("schemathesis"), *words],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout[-5000:]
