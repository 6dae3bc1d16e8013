"""What English verbs imply about their complements: signatures, forms and tense agreement."""

from lexicons.lexicon import Lexicon
from lexicons.records import Entry, Forms, LexiconError
from lexicons.storage import load

__all__ = ["Entry", "Forms", "Lexicon", "LexiconError", "load"]
