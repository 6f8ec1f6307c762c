"""A speaker is a role, which raters may see, or else a person's name, which they may not."""

import re

_ROLES = """
    therapist psychotherapist counsellor counselor psychologist psychiatrist clinician doctor nurse
    coach practitioner supervisor facilitator moderator interviewer researcher volunteer helper
    listener supporter agent operator assistant bot client patient caller texter visitor seeker
    user participant interviewee respondent speaker member student teacher parent mother father
    child partner wife husband
    terapeuta psicólogo psicóloga psicologo psicologa consejero consejera médico médica
    entrevistador entrevistadora voluntario voluntaria cliente paciente consultante usuario usuaria
    participante entrevistado entrevistada hablante madre padre
    咨询师 心理咨询师 治疗师 医生 接线员 志愿者 访谈者 主持人 支持者 来访者 来访 求助者 患者 来电者 受访者
    用户 说话人 发言人 母亲 父亲 諮詢師 諮商師 治療師 來訪者 個案
"""
_ROLE = re.compile(rf"(?:{'|'.join(_ROLES.split())})(?:[ _-]?(?:\d\d?|[a-z](?<=\W.)))?|[a-z]\d?")
_PSEUDONYM = re.compile("[0-9a-f]{16}")


def is_pseudonym(name: str) -> bool:
    return bool(_PSEUDONYM.fullmatch(name))


def role_named(speaker: str) -> str:
    """Return "Therapist", "Speaker 2" or "T" in lower case, and nothing for anything else."""
    name = " ".join(speaker.casefold().split())
    return name if _ROLE.fullmatch(name) else ""
