from annotator.actions.studies.projects import open_study
from annotator.domain.studies.schemes import parse_scheme
from tests.cast import command, final_labels


def test_ratings_within_the_tolerance_need_no_senior_and_are_measured(study, ada, jia, jon, sara):
    scale = {"key": "severity", "scale": {"low": 0, "high": 4, "tolerance": 1}}
    rated = open_study(
        study.project, parse_scheme({"name": "rated", "labels": [scale]}), actor=None
    )
    near, far = ada.adds_posts(rated, "A dull day.", "A dreadful day.")
    for item, first, second in ((near, 1, 2), (far, 2, 4)):
        jia.submits(item, {0: f"severity.{first}"})
        jon.submits(item, {0: f"severity.{second}"})
    assert (final_labels(near), sara.disputes(rated)) == ({0: "severity.2"}, [far])
    figures = command("agreement", "--project", "Study", "--scheme", "rated", "--json")["scales"]
    assert (figures["severity"]["units"], figures["severity"]["within_tolerance"]) == (2, 0.5)
    assert "ICC(1,1)" in sara.reads("agreement", rated)
