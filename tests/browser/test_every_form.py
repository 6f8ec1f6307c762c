"""Each plain form of each page meets a network cut, a reload, a double click and a stale tab.

The workbench and the review desk send JSON, and have tests of their own.
"""

import threading
from contextlib import closing, contextmanager
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

import pytest
from django.apps import apps
from django.core.handlers.wsgi import WSGIHandler
from django.db import connections, transaction
from playwright.sync_api import expect

from tests.browser.conftest import sign_in
from tests.web.tour import JUNIORS_PAGES, furnish, pages_among

FORMS = "main form[method=post]:not([data-reads])"
BUTTONS = "button:not([type=button], [disabled])"
TYPED = "Typed before the cut"
# Pressed again in another tab, these ask for one more, and get it.
MAKES_ANOTHER = {"Create a token", "Make a link", "Escalate"}
PREPARE = """(form, typed) => {
  for (const box of document.querySelectorAll("details")) box.open = true;
  form.noValidate = true;
  const free = [...form.querySelectorAll("textarea, input[type=text], input:not([type])")].filter(
    (field) => field.name && !field.readOnly && !field.closest("[data-unkept]"));
  const field = free.find((field) => field.required && !field.value) ?? free[0];
  if (field && typed) {
    field.value = typed;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  return free.map((field) => field.value);
}"""
SIGNATURES = f"""(forms) => forms.map((form) => [...form.querySelectorAll({BUTTONS!r})].map(
  (button) => [button.textContent.trim(), [...form.elements].map((field) => field.name).join()]))"""


class Server(ThreadingMixIn, WSGIServer):
    """It works inside the test's transaction, so that each form starts from the same study."""

    daemon_threads = True
    turn = threading.Lock()

    @contextmanager
    def undoing(self):
        with self.turn:
            savepoint = transaction.savepoint_create()
        yield
        with self.turn:
            transaction.savepoint_rollback(savepoint)

    def content(self):
        """Every row but the bookkeeping, less its clocks."""
        with self.turn:
            return {
                model.__name__: list(model.objects.order_by("pk").values_list(*untimed(model)))
                for model in apps.get_app_config("annotator").get_models()
                if model.__name__ not in ("Event", "Job", "Embedding")
            }


class Quiet(WSGIRequestHandler):
    def log_message(self, *message):
        pass


def untimed(model):
    fields = model._meta.concrete_fields
    return [field.attname for field in fields if field.get_internal_type() != "DateTimeField"]


@pytest.fixture
def server(db, settings, monkeypatch):
    settings.WHITENOISE_MAX_AGE = 3600
    shared, application = connections["default"], WSGIHandler()

    def answer(environ, start):
        with Server.turn:
            connections["default"] = shared
            with closing(application(environ, start)) as response:
                return [b"".join(response)]

    shared.inc_thread_sharing()
    monkeypatch.setattr(shared, "close_if_unusable_or_obsolete", lambda: None)
    with make_server("127.0.0.1", 0, answer, Server, Quiet) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()
    shared.dec_thread_sharing()


def faults_of(server, tabs, path, at, nth, name):
    first, stale = tabs
    form, stale_form = (tab.locator(FORMS).nth(at) for tab in tabs)
    for tab in tabs:
        tab.goto(path)
    typed = form.evaluate(PREPARE, TYPED)
    stale_form.evaluate(PREPARE, TYPED)

    first.context.set_offline(True)
    form.locator(BUTTONS).nth(nth).evaluate("(button) => button.click()")
    expect(first.get_by_text("Not sent: Pathways cannot be reached")).to_be_visible()
    first.context.set_offline(False)
    if typed and not nth:
        first.reload()
        if form.evaluate(PREPARE) != typed:
            yield "a reload lost what was typed"

    def presses(tab, own_form):
        with tab.expect_navigation() as navigation:
            own_form.locator(BUTTONS).nth(nth).evaluate("(one) => (one.click(), one.click())")
        tab.evaluate("sessionStorage.clear()")
        assert navigation.value.status < 500, (path, name)
        return server.content()

    with first.expect_request(lambda request: request.method == "POST") as sent:
        once = presses(first, form)
    if "multipart" not in sent.value.headers["content-type"]:
        first.request.fetch(sent.value)  # As a reload sends it again.
        if server.content() != once:
            yield "it was acted on twice"
    if name not in MAKES_ANOTHER:
        again = presses(stale, stale_form)
        if changed := [table for table in once if again[table] != once[table]]:
            yield f"a stale tab changed {changed}"


def test_no_form_loses_what_was_typed_or_acts_twice(server, new_page, study, ada, jia, jon, sara):
    origin, tabs = f"http://127.0.0.1:{server.server_port}", {}
    pages = pages_among(furnish(study, ada, jia, jon, sara), ada, jia)
    for person in (ada, jia):
        sign_in(page := new_page(origin), person, origin)
        tabs[person] = page, page.context.new_page()
        page.context.on("dialog", lambda dialog: dialog.accept())
    tried, faults = set(), []
    for route, path in pages.items():
        own = tabs[jia if route in JUNIORS_PAGES else ada]
        own[0].goto(path)
        for at, buttons in enumerate(own[0].locator(FORMS).evaluate_all(SIGNATURES)):
            for nth, (name, fields) in enumerate(buttons):
                if (name, fields) not in tried:
                    tried.add((name, fields))
                    with server.undoing():
                        found = faults_of(server, own, path, at, nth, name)
                        faults += [f"{route}, {name}: {fault}" for fault in found]
    assert not faults, "\n".join(faults)
    assert len(tried) > 40
