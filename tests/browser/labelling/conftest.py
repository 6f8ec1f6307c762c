import pytest

from tests.browser.labelling.steps import suggested_post


@pytest.fixture
def page(opens, study, ada, jia):
    suggested_post(ada, study, ["a.life", "a.social b.blaming"])
    return opens(jia, "workbench", study)
