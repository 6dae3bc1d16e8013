"""Turn HTML into the lines of text that a reader would see."""

from lxml import etree

_HIDDEN = frozenset({"script", "style", "template", "noscript"})
_INLINE_TAGS = (
    "a abbr b bdi bdo big cite code data del dfn em font i ins kbd mark nobr q s samp small span "
    "strike strong sub sup time tt u var wbr"
)
_INLINE = frozenset(_INLINE_TAGS.split())


class _TextCollector:
    """A parser target. No tree is built, so memory stays flat however the page is nested."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._hidden = 0
        self._preformatted = 0

    def start(self, tag: str, attributes: object) -> None:
        self._cross(tag, 1)

    def end(self, tag: str) -> None:
        self._cross(tag, -1)

    def _cross(self, tag: str, step: int) -> None:
        if tag in _INLINE:
            return
        self._parts.append("\n")
        if tag in _HIDDEN:
            self._hidden += step
        elif tag == "pre":
            self._preformatted += step

    def data(self, text: str) -> None:
        if not self._hidden:
            self._parts.append(text if self._preformatted else text.replace("\n", " "))

    def close(self) -> str:
        return "".join(self._parts)


def html_to_text(html: str) -> str:
    """A block element or <br> ends a line. A line break in the source is only a space."""
    parser = etree.HTMLParser(target=_TextCollector(), encoding="utf-8", huge_tree=True)
    parser.feed(html.encode().replace(b"\r\n", b"\n") or b" ")
    return str(parser.close())
