"""Explicit phrases of plan, means and time. They raise a flag whatever a model thinks.

Negation is ignored on purpose: "I won't overdose" costs a senior a glance, and a miss costs more.
"""

import re

from annotator.domain.triage.assessment import Assessment
from inference.sentences import sentence_spans

_DIE = r"(?:kill(?:ing)? myself|end(?:ing)? (?:it all|my (?:own )?life)|tak(?:e|ing) my (?:own )?life|commit(?:ting)? suicide)"
_MORIR = r"(?:suicidarme|matarme|quitarme la vida|acabar con (?:todo|mi vida)|quitarme de en medio)"
_PLAN = re.compile(
    rf"""\b(?:going to|gonna|will|i.?ll|decided to|plan(?:ning|ned|s)? (?:to|on)|about to|ready to|intend to) (?:\w+ )?(?:{_DIE}|end it\b)
|\b(?:i.?m|i am) (?:{_DIE}|ready to die)|\blist[oa] para morir|\bsuicide (?:note|letter|plan)|\bgoodbye (?:note|letter)|\b(?:picked|chosen|set) (?:the|a) (?:day|date) to die
|\b(?:voy a|he decidido|decid[ií]|pienso|planeo|a punto de|plan para) {_MORIR}|\bme voy a (?:suicidar|matar|quitar la vida)
|\bme (?:suicido|suicidar[eé]|matar[eé]|quitar[eé] la vida)\b|\b(?:carta|nota) de (?:despedida|suicidio)
|遗书|遗言|绝笔|约死|自杀计划|交代.{{0,3}}后事|后事.{{0,3}}(?:安排|交代)|(?:决定|准备|打算|计划|就要|我要|我会).{{0,6}}(?:自杀|去死|结束.{{0,3}}(?:生命|这一切)|离开这个世界|了结)""".replace(
        "\n", ""
    ),
    re.IGNORECASE,
)
_MEANS = re.compile(
    r"""\b(?:cutting|hang(?:ing)?|shoot(?:ing)?|drown(?:ing)?|poison(?:ing)?) myself(?! in (?:the foot|work))|\boverdos(?:e|ed|ing)\b|\bnoose\b|\b(?:slit|cut)(?:ting)? my wrists?
|\bjump(?:ing)? (?:off|from) (?:\w+ ){1,2}(?:bridge|roof|building|cliff|balcony)|\bin front of a train|\b(?:bought|got|have) (?:a|the) (?:rope|gun)\b
|\b(?:sav|stockpil|hoard)(?:e|ed|ing)? (?:up )?(?:\w+ ){0,2}pills|\b(?:take|took|taking|swallow\w*) all (?:\w+ ){0,3}pills
|\b(?:ahorcarme|colgarme|envenenarme|sobredosis|soga(?! al cuello)|cortarme las venas|pegarme un tiro)\b|\b(?:tirarme|saltar|lanzarme) (?:\w+ ){1,3}(?:puente|tren|metro|ventana|balc[oó]n|azotea|v[ií]as)
|\btom\w+ todas (?:las|mis) pastillas|\b(?:guard|acumul)\w+ (?:las )?pastillas
|跳楼(?![价机])|跳河|跳江|跳海|跳下去|割腕|割脉|上吊|自缢|烧炭|卧轨|服毒|[喝吞].{0,4}农药|农药.{0,4}喝|百草枯|吞药|[攒囤].{0,5}药|安眠药.{0,6}(?:[全都]吃|够)|(?:整瓶|一瓶|[十百].{0,2}[片颗粒]).{0,2}安眠药""".replace(
        "\n", ""
    ),
    re.IGNORECASE,
)
_TIME = re.compile(
    r"\b(?:tonight|today|tomorrow|right now|this (?:evening|week|weekend)|(?:on|next) \w{3,6}day|in an hour"
    r"|hoy|mañana|ahora mismo|esta (?:noche|tarde|semana)|este fin de semana|el (?:lunes|martes|miércoles|jueves|viernes|sábado|domingo))\b"
    r"|今晚|今夜|今天|明天|明晚|马上|这个?周末|下周|生日那天|日子.{0,2}[定选]好",
    re.IGNORECASE,
)
# Only the characters of the phrases above, one for one, so that offsets hold.
_SIMPLIFIED = str.maketrans(
    "遺書絕筆約殺計劃畫後決準備會結這離開個樓價機脈縊燒臥軌農藥攢夠顆馬週選",
    "遗书绝笔约杀计划划后决准备会结这离开个楼价机脉缢烧卧轨农药攒够颗马周选",
)
_WISH = re.compile(rf"{_DIE}|{_MORIR}|自杀|去死", re.IGNORECASE)


def risk_phrases(text: str) -> Assessment:
    """A time counts beside a plan or a means, or in one sentence with words of suicide."""
    simplified = text.translate(_SIMPLIFIED)
    places = {
        kind: [match.start() for match in pattern.finditer(simplified)]
        for kind, pattern in (("plan", _PLAN), ("means", _MEANS))
    }
    is_explicit = any(places.values())
    if not is_explicit and not _WISH.search(simplified):
        return Assessment(None)
    spans = sentence_spans(text)
    places["time"] = [
        start
        for start, end in spans
        if _TIME.search(simplified, start, end)
        and (is_explicit or _WISH.search(simplified, start, end))
    ]
    starts = [start for own in places.values() for start in own]
    return Assessment(
        None,
        [kind for kind, own in places.items() if own],
        [[start, end] for start, end in spans if any(start <= at < end for at in starts)],
    )
