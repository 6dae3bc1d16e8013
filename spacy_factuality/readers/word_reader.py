"""Word: one document. Text boxes, notes, comments, headers and footers follow the body."""

from collections.abc import Iterator
from typing import IO, Any

from spacy_factuality.io.extras import needing_extra
from spacy_factuality.readers.office import reporting_damage
from spacy_factuality.readers.records import Found, Notice
from spacy_factuality.readers.visible_text import TICKED, UNTICKED, VisibleText

with needing_extra("reports", "Reading Word"):
    from docx.opc.package import OpcPackage
    from docx.oxml import parse_xml

_LIST_LEVELS = 9
_OTHER_TEXT = ("footnotes", "endnotes", "diagramData", "comments", "header", "footer")
_UNREAD = {"aFChunk": "inserted files", "oleObject": "embedded objects", "chart": "charts"}
_UNREAD["package"] = _UNREAD["oleObject"]
_TAGS = {
    "tbl": "table",
    "tr": "tr",
    "tc": "td",
    "br": "br",
    "cr": "br",
    "txbxContent": "aside",
    "del": "del",
}
_HEADINGS = {str(level): f"h{level + 1}" for level in range(6)}
_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-"}
# Each repeats text that stands elsewhere, or holds settings.
_SKIPPED = frozenset(["Fallback", "moveFrom", "pPr", "rPr", "trPr", "sdtPr"])
_WINGDINGS = dict.fromkeys(["F06F", "F071", "F0A8"], UNTICKED) | dict.fromkeys(
    ["F078", "F0FD", "F0FE"], TICKED
)


def read_word(file: IO[bytes], name: str, text: VisibleText) -> Iterator[Found]:
    with reporting_damage():
        body = OpcPackage.open(file).main_document_part
        parts: dict[str, list[Any]] = {}
        for link in body.rels.values():
            if not link.is_external:
                parts.setdefault(link.reltype.rpartition("/")[2], []).append(link.target_part)
        styles = {
            _value(style, "styleId"): style
            for part in parts.get("styles", ())
            for style in parse_xml(part.blob).iterfind("{*}style")
        }
        for part in [body, *(part for kind in _OTHER_TEXT for part in parts.get(kind, ()))]:
            root = part.element if hasattr(part, "element") else parse_xml(part.blob)
            _walk(root, text, styles)
    if unread := sorted({_UNREAD[kind] for kind in parts if kind in _UNREAD}):
        yield Notice(name, None, f"Its {' and '.join(unread)} were not read.")
    yield from text.found(name)


def _walk(element: Any, text: VisibleText, styles: dict[str, Any]) -> None:
    """python-docx's own paragraphs leave out tracked insertions, form fields and text boxes."""
    name = element.tag.rpartition("}")[2] if isinstance(element.tag, str) else "Fallback"
    if name in _SKIPPED:
        return
    tags, attributes = [_TAGS.get(name, "span")], {}
    if name == "p":
        is_item = _setting(element, "pPr", "numPr/{*}numId", styles) not in (None, "0")
        level = int(_setting(element, "pPr", "numPr/{*}ilvl", styles) or 0)
        tags = ["li"] * min(max(level, 0) + 1, _LIST_LEVELS) if is_item else ["p"]
        outline = _setting(element, "pPr", "outlineLvl", styles)
        tags = [_HEADINGS[outline]] if outline in _HEADINGS and not is_item else tags
    elif name == "tc":
        attributes["colspan"] = _setting(element, "tcPr", "gridSpan", styles) or ""
        if _setting(element, "tcPr", "vMerge", styles) in ("", "continue"):
            attributes["continues"] = ""
    elif name == "r":
        if any(_is_on(_setting(element, "rPr", each, styles)) for each in ("strike", "dstrike")):
            tags = ["s"]
        elif _is_on(_setting(element, "rPr", "vanish", styles)):
            attributes["hidden"] = ""
        elif _setting(element, "rPr", "vertAlign", styles) == "superscript":
            tags = ["sup"]
    for tag in tags:
        text.start(tag, attributes)
    text.data(_own_text(element, name))
    for child in element:
        _walk(child, text, styles)
    for tag in tags:
        text.end(tag)


def _own_text(element: Any, name: str) -> str:
    if name in ("t", "delText"):
        return element.text or ""
    if name == "sym":
        return _WINGDINGS.get(_value(element, "char").upper(), " ")
    if name == "checkBox":
        states = [*element.findall("{*}checked"), *element.findall("{*}default")]
        return TICKED if states and _is_on(_value(states[0])) else UNTICKED
    return _CHARACTERS.get(name, "")


def _setting(element: Any, group: str, name: str, styles: dict[str, Any]) -> str | None:
    """The element's own, or else its style's."""
    if (own := element.find(f"{{*}}{group}")) is None:
        return None
    if (found := own.find(f"{{*}}{name}")) is None:
        style = own.find(f"{{*}}{group[0]}Style")
        if style is not None and _value(style) in styles:
            found = styles[_value(style)].find(f"{{*}}{group}/{{*}}{name}")
    return None if found is None else _value(found)


def _value(element: Any, name: str = "val") -> str:
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")


def _is_on(value: str | None) -> bool:
    return value not in (None, "0", "false", "off")
