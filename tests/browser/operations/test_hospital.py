"""The whole shape of docker/compose.yaml, with real processes."""

import re

import redis
import yaml
from playwright.sync_api import expect

from tests.hospital import ROOT, Hospital, eventually

FIXTURE = ROOT / "tests" / "management" / "fictional-backup.zip"
PASSWORD = "a fictional password"
MARKER = "zyxquvmarker"


def test_the_compose_file_is_valid_and_keeps_its_data_in_volumes():
    services = yaml.safe_load((ROOT / "docker" / "compose.yaml").read_text())["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    built = [service["image"] for service in services.values() if "build" in service]
    assert built == ["pathways", "pathways-gpu"]
    assert all("healthcheck" in service for service in services.values())
    served = {
        service["command"][2] for service in services.values() if service.get("image") == "pathways"
    }
    assert served == {"web", "scheduler", "screening", "default", "models", "llm", "training"}
    assert all("home:/var/lib/pathways" in services[name]["volumes"] for name in served)
    assert re.search(r"^USER [1-9]", (ROOT / "docker" / "Dockerfile").read_text(), re.MULTILINE)


def test_a_team_moves_to_a_server_and_works_through_faults(tmp_path, new_page):
    with Hospital(tmp_path) as site:
        site.run("restore", FIXTURE)
        site.open_doors()
        assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING")

        page = new_page(site.origin, ignore_https_errors=True)
        page.goto("/account/")
        page.get_by_label("Email").fill("ada@example.invalid")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.get_by_text("API tokens", exact=True).click()
        page.get_by_label("What it is for").fill("test")
        page.get_by_label("Rights").select_option("write")
        page.get_by_role("button", name="Create a token").click()
        api = site.client(page.locator("#secret").input_value())
        assert all(cookie["secure"] for cookie in page.context.cookies())
        [project] = api.get(f"{site.origin}/api/v1/projects").json()["results"]
        study = f"{site.origin}/api/v1/studies/{project['studies'][0]}"

        def finished(job):
            return eventually(
                lambda: (
                    (now := api.get(f"{study}/jobs/{job['id']}").json())["state"] == "done"
                    and now["result"]
                )
            )

        posts = f"text,author\nI will hang myself tonight. {MARKER},kit\n"
        assert (
            finished(api.post(f"{study}/imports", files={"file": ("posts.csv", posts)}).json())[
                "posts"
            ]
            == 1
        )
        eventually(lambda: MARKER in api.get(f"{study}/flags").text)
        model = finished(api.post(f"{study}/models", json={}).json())["model"]
        api.post(
            f"{study}/models/{model}/promotion", json={"even_if_worse": True}
        ).raise_for_status()
        assert api.post(f"{study}/predict", json={"texts": ["I failed."]}).json()["results"][0][0][
            "scores"
        ]

        seat = api.post(f"{study}/queue").json()
        answer = {"assignment": seat["id"], "labels": [["a.life"]] * len(seat["units"])}
        saved = api.post(f"{study}/annotations", json=answer).json()["id"]
        site.kill("web-1")
        site.kill("redis")
        site.kill_postgres()
        assert (
            eventually(lambda: api.post(f"{study}/annotations", json=answer).json()["id"]) == saved
        )
        job = eventually(
            lambda: (
                (
                    reply := api.post(
                        f"{study}/datasets", json={"format": "jsonl", "is_final_only": False}
                    )
                ).ok
                and reply.json()
            )
        )
        site.start("redis")
        assert MARKER in api.get(f"{study}/files/{finished(job)['file']}").text

        metrics = site.client("fictional").get(f"{site.origin}/metrics").text
        assert (
            'pathways_workers{queue="training"} 1.0' in metrics
            and "pathways_request_seconds_bucket" in metrics
        )
        assert site.client().get(f"{site.origin}/metrics").status_code == 404
        assert {check["level"] for check in site.run("doctor", "--json")["checks"]} <= {
            "ok",
            "warning",
        }
        page.goto("/status/")
        expect(page.locator(".tag.done")).to_have_count(6)

        assert api.post(f"{study}/erasures", json={"author": "kit"}).status_code == 202
        eventually(lambda: api.get(f"{study}/erasures").json()["results"][0]["finished_at"])
        stored = [entry["Key"] for entry in site.s3.list_objects_v2(Bucket="pathways")["Contents"]]
        assert stored and not any(
            MARKER.encode() in site.s3.get_object(Bucket="pathways", Key=key)["Body"].read()
            for key in stored
        )
        broker = redis.Redis(port=site.ports["redis"])
        assert not any(MARKER.encode() in (broker.dump(key) or b"") for key in broker.scan_iter())
        assert not any(MARKER in log.read_text() for log in tmp_path.glob("*.log"))
