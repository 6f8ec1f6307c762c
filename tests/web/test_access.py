import re
from io import BytesIO
from zipfile import ZipFile

from django.test import Client
from django.urls import get_resolver, reverse

from annotator.api.urls import IN_STUDY
from annotator.models import Role
from annotator.web.urls import in_study
from tests.cast import Person, url
from tests.web.tour import MARKUP, furnish

FOR_ALL = """dashboard start workbench seat draft submit skip ask similar my_work feedback posts post guide guide_version
    practice practising qualifying job decline escalate mask exposure protect live_pathway"""
FOR_SENIORS = """gold example affected guide_draft new_label guide_label review_queue spot_check questions answer suspects
    review_item decide reopen set_aside breaks pathways pathway agreement confusion anchoring methods_report calibration round prompt_lab prompt
    original triage triage_count flag flagged_author risk_screen risk_sample aside_list stop_waiting cut author_pathways pathway_file
    findings findings_tab findings_posts findings_figure estimate findings_files findings_report batches workload never_mask"""
FOR_ADMINS = """imports import rejected_rows datasets dataset download models model model_download team study_settings llm new_study jobs audit safeguards erase
    llm_state variables findings_table design_study speakers"""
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


OPEN_TO_ALL = """health readiness join account_login demo_sign_in account_logout account_inactive api_reference api_schema
    account_reset_password account_reset_password_done account_reset_password_from_key account_reset_password_from_key_done
    socialaccount_login_cancelled socialaccount_login_error"""
SIGNED_IN = """home account projects quick_pathway quick_pathway_correction quick_pathway_file receipts still_here account_reauthenticate mfa_index mfa_authenticate mfa_reauthenticate
    mfa_activate_totp mfa_deactivate_totp mfa_view_recovery_codes mfa_generate_recovery_codes mfa_download_recovery_codes"""
FOR_THE_OWNER = (
    "people status new_project design_project"  # The last two are for any project's admin too.
)
# Each needs something that nobody here has: a token, a receipt, a provider.
FOR_NOBODY = """metrics receipt openid_connect_login openid_connect_callback"""


def routes(patterns):
    for route in patterns:
        yield from routes(route.url_patterns) if hasattr(route, "url_patterns") else [route]


def test_every_route_outside_a_study_has_a_stated_rule_too(study, ada, jia, sara):
    found = [route for route in routes(get_resolver().url_patterns) if route not in in_study]
    assert (
        sum(not route.name for route in found) == len(IN_STUDY) + 2
    )  # And the API's projects and pathway.
    names = {route.name for route in found} - {None}
    assert names <= set(f"{OPEN_TO_ALL} {SIGNED_IN} {FOR_THE_OWNER} {FOR_NOBODY}".split())
    arguments = {
        "join": ["x"],
        "receipt": [study.pk],
        "account_reset_password_from_key": ["1", "x"],
    }
    for name in names - set(OPEN_TO_ALL.split()):
        path = reverse(name, args=["sso"] if name.startswith("openid") else arguments.get(name))
        visitor = Client().get(path)
        assert visitor.status_code in (400, 404, 405) or visitor.url.startswith("/sign-in/"), name
        for person in (jia, sara, ada):
            is_allowed = name in SIGNED_IN.split() or (
                person is ada and name in FOR_THE_OWNER.split()
            )
            status = person.client.get(path).status_code
            assert status in (
                (200, 302, 404)
                if is_allowed and name.startswith("mfa")
                else (200, 302, 405)
                if is_allowed
                else (400, 404, 405)
            ), name


def words_of(response):
    """A Word file's packing holds a clock."""
    content = response.getvalue()
    if content.startswith(b"PK"):
        content = ZipFile(BytesIO(content)).read("word/document.xml")
    return content.decode()


def test_no_door_reveals_a_peers_labels_early(study, ada, jia, jon, sara):
    """Whatever the first rater answers, the second is sent the same bytes, whatever their role."""
    item = ada.adds_post(study, "I want to die. I fail at everything.")
    seat = jon.submits(item, {0: "a.life"}, note="first")
    values = {
        "item_id": item.pk,
        "post_id": item.post_id,
        "number": 1,
        "key": "a",
        "strategy": "basic",
        "author_id": 1,
        "tab": "labels",
        "kind": "svg",
    }

    def everything(person, client):
        values["seat_id"] = own["id"] if (own := person.claims(study)) else seat["id"]
        pages = [
            url(
                route.name,
                study,
                *(
                    values.get(name, 1 if name == "question_id" else study.pk)
                    for name in route.pattern.converters
                ),
            )
            for route in in_study
            if route.name != "audit"  # It grows with every look, and holds no labels.
        ]
        calls = [
            f"/api/v1/studies/{study.pk}" + re.sub("<int:.*?>", str(item.pk), rest)
            for rest in IN_STUDY
            if "uuid" not in rest
        ]
        texts = {path: words_of(person.client.get(path)) for path in pages} | {
            path: client.get(path).text for path in calls
        }
        # Tokens and clocks differ, and a senior may know that an answer was revised.
        return {
            path: re.sub(
                r"\w{64}|\w{16}. id=.id_version|(now|an? \w+ ago|\d+\s\w+ ago)\b", "", text
            )
            for path, text in texts.items()
            if person is jia or f"posts/{item.pk}/" not in path
        }

    clients = {person: person.api() for person in (jia, sara, ada)}
    before = {person: everything(person, client) for person, client in clients.items()}
    revised = jon.gets("seat", study, seat["id"]).context["seat"]
    jon.sends(
        "submit", study, seat["id"], **jon.answer(revised, {1: "d.effective"}, note="second")
    ).json()["url"]
    for person, client in clients.items():
        after = everything(person, client)
        assert [path for path in after if after[path] != before[person][path]] == []
        page = person.gets("post", study, item.pk).text
        assert "second" not in page.replace("data-seconds", "") and "Effective" not in page


def test_a_long_search_goes_on_where_it_stopped(study, ada, monkeypatch):
    monkeypatch.setattr("annotator.web.posts.search.SEARCHED_AT_ONCE", 2)
    first, _, last = ada.adds_posts(study, "No sleep.", "No food.", "No sleep again.")
    page = ada.posts("posts", study, text="sleep").context
    assert [item for item, _ in page["rows"]] == [first]
    page = ada.posts("posts", study, text="sleep", further=page["rest"]).context
    assert [item for item, _ in page["rows"]] == [last] and not page["rest"]
