import re
import shutil
import subprocess
import sys

import polib
import pytest
from django.conf import settings

from annotator.management.commands.update_translations import CATALOGUES
from annotator.queries.privacy.audit import TOPICS
from annotator.web.privacy.event_wording import EVENTS


def placeholders(text):
    return sorted(re.findall(r"%(?:\(\w+\)s)?", text))


@pytest.mark.skipif(not shutil.which("xgettext"), reason="needs GNU gettext")
def test_no_string_in_the_source_lacks_a_translation(tmp_path):
    for name in ("annotator", "inference", "templates", "static"):
        shutil.copytree(settings.ASSETS / name, tmp_path / name)
    subprocess.run(
        [sys.executable, "-m", "annotator.config.cli", "update_translations"],
        cwd=tmp_path,
        check=True,
    )
    for language in CATALOGUES:
        entries = polib.pofile(tmp_path / "annotator/locale" / language / "LC_MESSAGES/django.po")
        assert [entry.msgid for entry in entries if not entry.translated()] == []
        assert [
            entry.msgid
            for entry in entries
            if placeholders(entry.msgid) != placeholders(entry.msgstr)
        ] == []


@pytest.mark.parametrize(
    ("language", "page", "label", "error"),
    [("zh-hans", "标注指南", "乱贴标签", "第 1 行"), ("es", "Guía", "Creencia", "línea 1")],
)
def test_each_user_reads_pages_labels_and_errors_in_their_language(
    study, ada, jia, language, page, label, error
):
    ada.client.post(
        "/account/", {"profile": "", "name": "Ada", "language": language, "theme": "dark"}
    )
    guide = ada.reads("guide", study)
    assert page in guide and label in guide and 'data-theme="dark"' in guide
    assert error in ada.reads("import", study, ada.uploads(study, b"{oops}").pk)
    assert "Label posts" in jia.reads("guide", study)


def test_every_verb_of_the_audit_trail_has_words():
    source = "".join(path.read_text() for path in settings.PACKAGE.rglob("*.py"))
    recorded = set(re.findall(r'(?:record|record_for_account|_audit)\(\s*"([\w.]+)"', source))
    assert len(recorded) > 50
    assert recorded.union(*map(str.split, TOPICS.values())) == set(EVENTS)
