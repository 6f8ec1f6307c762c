"""Who may make each call, stated apart from the code that enforces it."""

import re

from django.test import Client

from annotator.access import access_study
from annotator.api.urls import IN_STUDY
from annotator.models import Role
from tests.cast import Person

FOR_ALL = """
    GET /  GET /safeguards  GET /posts  POST /posts/search  GET /posts/ID
    POST /queue  POST /skips  POST /declines  POST /escalations  GET /annotations  POST /annotations
    GET /jobs  GET /jobs/ID  POST /jobs/ID  DELETE /jobs/ID
"""
FOR_SENIORS = """
    GET /adjudications  POST /adjudications  POST /posts/ID/reopening  GET /agreement  POST /predict
    GET /flags  POST /flags/ID/acknowledgement  POST /flags/ID/outcome
    GET /summaries  POST /summaries  POST /signatures  POST /pathway
    POST /flags/ID/reopening  POST /flags/ID/takeover  POST /screen
    GET /findings  GET /findings/estimate  POST /findings/estimate
"""
FOR_ADMINS = """
    PATCH /  POST /studies  GET /members  POST /members  PATCH /safeguards
    POST /posts  POST /imports  GET /erasures  POST /erasures
    GET /datasets  POST /datasets  GET /files/ID  GET /models  POST /models  POST /models/ID/promotion
"""
RULES = [set(re.findall(r"\w+ /\S*", table)) for table in (FOR_ALL, FOR_SENIORS, FOR_ADMINS)]
CALLS = {
    f"{method.upper()} {re.sub('<.*?>', 'ID', rest) or '/'}": (method, rest)
    for rest, view in IN_STUDY.items()
    for method in {"get", "post", "put", "patch", "delete"} & set(vars(view))
}


def test_every_call_has_a_stated_rule():
    assert set(CALLS) == set().union(*RULES)


def test_each_role_gets_past_the_door_of_its_own_calls_only(study, ada, jia, sara, monkeypatch):
    # A refusal and a missing row both answer 404, so the door is watched as well.
    admitted = []

    def watched(*given):
        admitted.append(access_study(*given))
        return admitted[-1]

    monkeypatch.setattr("annotator.api.base.access_study", watched)
    outsider = Person("Omar", Role.ADMIN)
    outsider.opens_study(name="Another")
    for rank, client in enumerate(person.api() for person in (outsider, jia, sara, ada)):
        for call, (method, rest) in CALLS.items():
            rest = re.sub("<uuid:.*?>", str(study.pk), re.sub("<int:.*?>", "1", rest))
            path = f"/api/v1/studies/{study.pk}{rest}"
            admitted.clear()
            reply = getattr(client, method)(path)
            assert bool(admitted) == (call in set().union(*RULES[:rank])), (rank, call)
            assert admitted or reply.json()["error"]["code"] == "not_found", call
            assert rank or getattr(Client(), method)(path).status_code == 401
