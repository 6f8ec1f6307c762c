import re

from django.test import Client

from annotator.api.urls import IN_STUDY
from annotator.models import Role
from annotator.web.urls import in_study
from tests.cast import Person
from tests.web.tour import MARKUP, furnish

FOR_ALL = "dashboard start workbench seat draft submit skip ask similar my_work feedback posts post guide guide_version practice job decline escalate mask exposure protect"
FOR_SENIORS = """gold example affected guide_draft new_label guide_label review_queue spot_check questions answer suspects
    review_item decide reopen set_aside breaks pathways pathway agreement confusion anchoring methods_report calibration round prompt_lab prompt
    original triage triage_count flag"""
FOR_ADMINS = """imports import rejected_rows datasets dataset download models model model_download team study_settings llm new_study jobs audit safeguards erase"""
# These hold one person's own seat or job, so even a higher role finds nothing there.
PERSONAL = {"seat", "similar", "feedback", "job"}


def test_every_route_has_a_stated_rule_and_keeps_it(study, ada, jia, jon, sara):
    urls = furnish(study, ada, jia, jon, sara)
    rules = [set(names.split()) for names in (FOR_ALL, FOR_SENIORS, FOR_ADMINS)]
    assert {route.name for route in in_study} == set().union(*rules)

    outsider = Person("Omar", Role.ADMIN)
    outsider.opens_study(name="Another")
    for rank, person in enumerate([outsider, jia, sara, ada]):
        allowed = set().union(*rules[:rank])
        for name, path in urls.items():
            response = person.client.get(path)
            if name not in allowed:
                assert response.status_code == person.client.post(path).status_code == 404, name
            elif name not in PERSONAL:
                assert response.status_code in (200, 302, 405), name
            if response.get("Content-Type", "").startswith("text/html"):
                assert MARKUP not in response.text and response["Cache-Control"] == "no-store", name
    for path in urls.values():
        assert Client().get(path).url.startswith("/sign-in/")


def test_the_api_keeps_the_same_rules(study, ada, jia, sara):
    outsider = Person("Omar", Role.ADMIN)
    outsider.opens_study(name="Another")
    forbidden = {
        outsider: {"READ", "LABEL", "REVIEW", "MANAGE"},
        jia: {"REVIEW", "MANAGE"},
        sara: {"MANAGE"},
    }
    clients = {person: person.api() for person in forbidden}
    for rest, view in IN_STUDY.items():
        path = f"/api/v1/studies/{study.pk}" + re.sub(
            "<uuid:.*?>", str(study.pk), re.sub("<int:.*?>", "1", rest)
        )
        for method in {"get", "post", "patch", "delete"} & set(vars(view)):
            assert getattr(Client(), method)(path).status_code == 401
            for person, rights in forbidden.items():
                if getattr(view, method).right.name in rights:
                    assert (
                        getattr(clients[person], method)(path).json()["error"]["code"]
                        == "not_found"
                    ), path


def test_the_last_admin_cannot_step_down(study, ada):
    page = ada.posts("team", study, member=ada.user.memberships.get().pk, role="junior")
    assert "needs an admin" in page.text and ada.user.memberships.get().role == "admin"


def test_each_role_lands_on_its_next_piece_of_work(study, ada, jia, jon, sara):
    item = ada.adds_post(study, "I cannot sleep.")
    jia.submits(item, {0: "a"})
    jon.submits(item, {0: "c"})
    landed = [
        person.client.get("/", follow=True).resolver_match.url_name for person in (jia, sara, ada)
    ]
    assert landed == ["workbench", "review_queue", "dashboard"]


def test_a_juniors_search_finds_only_their_own_posts_and_hides_disputes(study, ada, jia, jon):
    item, _ = ada.adds_posts(study, "Ánimo, I cannot sleep.", "I cannot eat.")
    jia.submits(item, {0: "a"})
    jon.submits(item, {0: "c"})
    page = jia.posts("posts", study, text="CANNOT")
    assert [found for found, _ in page.context["rows"]] == [
        item
    ] and "Waiting for a senior" not in page.text
    assert [
        ada.posts("posts", study, **filters).context["found"]
        for filters in ({"text": "ánimo"}, {"text": "%"}, {"label": "c"}, {"rater": jon.user.pk})
    ] == [1, 0, 0, 1]
