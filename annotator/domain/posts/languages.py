"""Tell Chinese, English and Spanish apart, cheaply enough to do it for every post."""

import re
from typing import Literal

from inference.scripts import HAN

Language = Literal["zh", "en", "es"]

SAMPLE_LENGTH = 600

_HAN = re.compile(f"[{HAN}]")
_WORD = re.compile("[a-záéíóúüñ]+|[¿¡]")
_ADDRESS = re.compile(r"(?:https?://|www\.|@)[!-~]+")
_SPANISH_SPELLING = re.compile(r"[áíóúñ¿¡]|(?:ando|iendo|mente|dad|ad[oa]s?|id[oa]s?)\b")
# Words that both languages use ("a", "me", "no", "he", "son") are in neither list.
_ENGLISH = """
    i the and to of my it is that in for you but with this have was not just so be am are on at
    do don can t s m ll ve all what like feel want she they we her his if or about how why will
    never always life know myself anymore im dont cant from had been one get up out nobody
"""
_SPANISH = """
    de que qué y la el en los las un una es por con para mi mis se lo le su al del yo pero como
    mas muy ya si sin nada todo todos nadie nunca siempre estoy soy tengo quiero puedo siento
    vida hoy esta esto este eso porque cuando hay fue te tu ni bien mal sola solo triste hola
    gracias miedo ayuda odio necesito hacer ser estar vivir morir dormir sé otra vez tan q xq
"""
_VOTES = dict.fromkeys(_ENGLISH.split(), -2) | dict.fromkeys(_SPANISH.split(), 2)


def language_of(text: str) -> Language:
    """Return the main language of the text's opening, and English when nothing tells."""
    sample = _ADDRESS.sub(" ", text[:SAMPLE_LENGTH].lower())
    words = _WORD.findall(sample)
    if not sample.isascii() and len(_HAN.findall(sample)) >= max(len(words), 1):
        return "zh"
    votes = sum(_VOTES.get(word, 0) for word in words)
    if abs(votes) < 6:
        votes += len(_SPANISH_SPELLING.findall(sample))
    return "es" if votes > 0 else "en"
