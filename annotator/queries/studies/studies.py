"""Finding a study by the words that a command was given."""

from annotator.domain.errors import Refusal
from annotator.domain.studies.schemes import FROM_LABELS, find_scheme
from annotator.models import Project, Study


def study_named(project: str, scheme: str | None = None) -> Study | None:
    """Return the project's study of that scheme (a name or a file), or else its only one."""
    found = Study.objects.filter(project__name__iexact=" ".join(project.split()))
    studies = {study.tree.name.lower(): study for study in found.select_related("project")}
    if scheme and (scheme.lower() in studies or scheme.lower() == FROM_LABELS):
        return studies.get(scheme.lower())
    if scheme:
        return studies.get(find_scheme(scheme).name.lower())
    if len(studies) > 1:
        raise Refusal(
            "Project “%(project)s” has several studies. Choose one with --scheme: %(names)s.",
            project=project,
            names=", ".join(sorted(studies)),
        )
    return next(iter(studies.values()), None)


def existing_study(project: str, scheme: str | None = None) -> Study:
    if study := study_named(project, scheme):
        return study
    raise Refusal(
        "There is no project “%(project)s”%(study)s. Import posts into it first.",
        project=project,
        study=f" with the scheme “{scheme}”" if scheme else "",
    )


def existing_project(name: str) -> Project:
    if project := Project.objects.filter(name__iexact=" ".join(name.split())).first():
        return project
    raise Refusal("There is no project “%(project)s”.", project=name)
