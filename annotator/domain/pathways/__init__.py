from annotator.domain.pathways.parts import Basis as Basis
from annotator.domain.pathways.parts import parts_of as parts_of
