import pytest

from tests.cast import work_off
from tests.mail_server import mail_server, server_tls

PLAN = "I am going to kill myself tonight. I have saved up my pills."


@pytest.mark.parametrize("security", ["plain", "starttls", "implicit"])
def test_mail_arrives(security, study, ada, sara, settings, monkeypatch, tmp_path):
    with mail_server(settings, monkeypatch, security, server_tls(monkeypatch, tmp_path)) as box:
        ada.adds_post(study, PLAN)
        work_off()
    assert box.recipients == [sara.user.email]
