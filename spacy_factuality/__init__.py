"""Tells whether the writer says that an event happened."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from spacy_factuality.errors import FactualityError

if TYPE_CHECKING:
    from spacy_factuality.documents.notebook import view
    from spacy_factuality.explanation import explain

__all__ = ["FactualityError", "explain", "view"]

# Every spaCy pipeline imports this package, so what needs torch loads on first use.
_MODULES = {"explain": "explanation", "view": "documents.notebook"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
