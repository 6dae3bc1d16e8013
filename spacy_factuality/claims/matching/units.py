"""What follows a number: a scale, a currency, or a unit that Pint converts."""

import re
from functools import cache, lru_cache

import pint

from lexicons import function_words as fw

PERCENT = "%"
CURRENCY = r"(?:\b(?:US|AU?|CA?|NZ|HK|S))?\$|[€£¥]|\b(?:USD|EUR|GBP|AUD|CAD|CHF|JPY|SEK|NOK|DKK)"
_SCALES = {"hundred": 1e2, "thousand": 1e3, "k": 1e3, "million": 1e6, "m": 1e6, "mn": 1e6}
_SCALES |= {"billion": 1e9, "bn": 1e9, "b": 1e9, "trillion": 1e12}

_SAME_CURRENCY = {"USD": "US$", "AUD": "A$", "AU$": "A$", "CAD": "C$", "CA$": "C$", "DOLLAR": "$"}
_SAME_CURRENCY |= {"EUR": "€", "EURO": "€", "GBP": "£", "JPY": "¥"}
_MONEY = rf"(?: ?(?P<{{}}>{CURRENCY}|dollar|euro)s?(?!\w*\d))?"
_AFTER_NUMBER = re.compile(
    rf"(?P<percent> ?(?:%|per ?cent(?:age points?)?\b|pct\b))|{_MONEY.format('first')}"
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)})s?\b(?![²³]))?{_MONEY.format('last')}",
    re.IGNORECASE,
)
_UNIT = re.compile(r"[ -]?(m[23²³]|[A-Za-z]+?)(?:CO[2₂]\w*)?(?![A-Za-z])")
_MEASURED = ("gram", "joule", "watt", "liter", "hectare", "meter")
# As reports mean them, where Pint differs.
_SPELLINGS = {"ton": "t", "tons": "t", "MT": "t", "mt": "t", "kt": "kilotonne", "sq": "square"}
_SPELLINGS |= {"eMWh": "MWh", "ML": "megaliter", "kwh": "kWh", "mwh": "MWh", "gwh": "GWh"}
_SPELLINGS |= {"m2": "centiare", "m²": "centiare", "m3": "kiloliter", "m³": "kiloliter"}
_NO_UNITS = fw.PREPOSITIONS | fw.DETERMINERS | fw.BE | {"points", "point", "bags", "cups", "dams"}


def unit_of(text: str, at: int, currency: str) -> tuple[int, float, float, str]:
    """After a number: the end of its unit, its scale, and the unit's size and kind."""
    after = _AFTER_NUMBER.match(text, at)
    assert after is not None  # each part is optional
    if after["percent"]:
        return after.end(), 1, 1, PERCENT
    scale = _SCALES.get((after["scale"] or "").lower(), 1)
    if currency := (currency or after["first"] or after["last"] or "").upper():
        return after.end(), scale, 1, _SAME_CURRENCY.get(currency, currency)
    if first := _UNIT.match(text, after.end()):
        second = _UNIT.match(text, first.end())
        for words in ([first, second] if second else [], [first]):
            if words and (found := _converted(*(word[1] for word in words))):
                return words[-1].end(), scale, *found
    return after.end(), scale, 1, ""


@cache
def _registry() -> pint.UnitRegistry:
    return pint.UnitRegistry()


@lru_cache(maxsize=10_000)
def _converted(*words: str) -> tuple[float, str] | None:
    if words[0].lower() in _NO_UNITS:
        return None
    spelt = [_SPELLINGS.get(word, word) for word in words]
    power = {"square": 2, "cubic": 3}.get(spelt[0], 1) if len(words) > 1 else 1
    name = spelt[-1] if power > 1 or spelt[0] == "metric" else "_".join(spelt)
    registry = _registry()
    for prefix, unit, _ in registry.parse_unit_name(name):
        for base in _MEASURED:
            if registry.get_dimensionality(unit) ** power == registry.get_dimensionality(base):
                return (registry.Quantity(1.0, prefix + unit) ** power).m_as(base), base
    return None
