"""Using the pages over HTTP, as a browser would."""

import gzip
import http.client
import json
import re
import statistics
import time

CSRF = "x" * 32


class Visitor:
    def __init__(self, origin, session):
        self.connection = http.client.HTTPConnection(origin.removeprefix("http://"))
        self.headers = {"Cookie": f"pathways={session}; csrftoken={CSRF}", "X-CSRFToken": CSRF}

    def __call__(self, path, body=None):
        kind = (
            {"Content-Type": "application/x-www-form-urlencoded"}
            if isinstance(body, str)
            else {"Content-Type": "application/json"}
        )
        self.connection.request("POST" if body else "GET", path, body, self.headers | kind)
        response = self.connection.getresponse()
        content = response.read()
        assert response.status in (200, 204, 302), (path, response.status)
        return content

    def can_get(self, path):
        self.connection.request("GET", path, None, self.headers)
        (response := self.connection.getresponse()).read()
        assert response.status < 500, path
        return response.status in (200, 302)

    def seat(self, study):
        return json.loads(re.search(rb'id="seat"[^>]*>(.*?)</script>', self(f"{study}label/"))[1])

    def median_ms(self, path, body=None):
        times = []
        for _ in range(3):
            started = time.perf_counter()
            self(path, body)
            times.append(1000 * (time.perf_counter() - started))
        return round(statistics.median(times))


def submission(seat):
    answer = {
        "labels": [["b.labeling"]] * len(seat["spans"]),
        "spans": seat["spans"],
        "unsure": [],
        "note": "",
    }
    return answer | {"seconds": 9, "revision": 0, "tab": "t", "sequence": 1, "based_on": ""}


def workbench_figures(junior, study):
    page = junior(f"{study}label/")
    files, waiting = {}, re.findall(r'"(/static/[^"]+)"', page.decode())
    while waiting:
        path = waiting.pop()
        files[path] = junior(path)
        waiting += [
            f"/static/js/{name}" for name in re.findall(r'from "\./(\S+)"', files[path].decode())
        ]
    seat, times = junior.seat(study), []
    for _ in range(110):
        body = submission(seat)
        started = time.perf_counter()
        seat = json.loads(junior(f"{study}label/{seat['id']}/submit/", json.dumps(body).encode()))[
            "seat"
        ]
        times.append(1000 * (time.perf_counter() - started))
    return {
        "submit_and_next_ms_median": round(statistics.median(times[10:]), 1),
        "submit_and_next_ms_p95": round(statistics.quantiles(times[10:], n=20)[-1], 1),
        "first_load_kb": sum(map(len, [page, *files.values()])) // 1000,
        "first_load_gzip_kb": sum(
            len(gzip.compress(content)) for content in [page, *files.values()]
        )
        // 1000,
    }
