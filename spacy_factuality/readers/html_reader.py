"""HTML and Markdown: one document, of the text that a reader would see."""

import html
import re
from collections.abc import Iterator

from lxml import etree
from lxml.html import defs
from markdown_it import MarkdownIt
from markdown_it.token import Token

from spacy_factuality.readers.records import Found
from spacy_factuality.readers.visible_text import BLOCKS, VisibleText
from spacy_factuality.text.errors import FactualityError

_FEED_BYTES = 65_536
_MAX_NESTING = 40
_KNOWN_TAGS = defs.tags | BLOCKS | {"template", "picture", "path"}
_TAG = re.compile(r"</?([a-z][\w-]*)[^<>]*>", re.IGNORECASE)
_AFTER_THE_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_FOOTNOTE_MARK = re.compile(r"\[\^[\w-]+\]:?")
# "[Ann]: Refused" would pass for the definition of a link.
_LABELLED_LINE = re.compile(r"^(?=\[[^\]\n]+\]:(?!\s*\S*(?:[/#]|[.:]\w)))", re.MULTILINE)
_CELL_BORDER = re.compile(r"(?<!\\)\|")


def read_html(content: str, file: str, text: VisibleText) -> Iterator[Found]:
    parser = etree.HTMLParser(target=text, encoding="utf-8", huge_tree=True)
    # A browser shows what follows the end of the page, and libxml2 may drop it.
    source = _AFTER_THE_END.sub("", content).replace("\0", "").encode(errors="replace") or b" "
    for start in range(0, len(source), _FEED_BYTES):
        parser.feed(source[start : start + _FEED_BYTES])
    parser.close()
    return text.found(file)


def read_markdown(content: str, file: str, text: VisibleText) -> Iterator[Found]:
    # Line breaks are kept, for notes; and an indented line is prose more often than code.
    options = {"html": True, "breaks": True, "maxNesting": _MAX_NESTING}
    markdown = MarkdownIt("js-default", options).disable("code")
    source = re.sub(r"\r\n?", "\n", content.replace("\0", ""))
    source = _LABELLED_LINE.sub(r"\\", _FOOTNOTE_MARK.sub("", source))
    tokens = markdown.parse(source)
    if any(token.level >= _MAX_NESTING - 1 for token in tokens):
        raise FactualityError(f"This Markdown is nested too deeply: over {_MAX_NESTING} levels.")
    _keep_extra_cells(tokens, source.split("\n"), markdown)
    for token in (each for block in tokens for each in (block, *(block.children or ()))):
        if token.type in ("html_block", "html_inline"):
            token.content = _TAG.sub(_as_text_if_unknown, token.content)
    return read_html(markdown.renderer.render(tokens, markdown.options, {}), file, text)


def _as_text_if_unknown(tag: re.Match[str]) -> str:
    """As in <not recorded>."""
    return tag[0] if tag[1].lower() in _KNOWN_TAGS or "=" in tag[0] else html.escape(tag[0])


def _keep_extra_cells(tokens: list[Token], lines: list[str], markdown: MarkdownIt) -> None:
    """Markdown drops the cells of a row that its header has no column for."""
    line = ""
    cells: list[Token] = []
    for token in tokens:
        if token.type == "tr_open" and token.map:
            line, cells = lines[token.map[0]].lstrip("> \t").removeprefix("|"), []
        elif token.type == "inline":
            cells.append(token)
        elif token.type == "tr_close":
            for extra in _CELL_BORDER.split(line)[len(cells) :]:
                cell = markdown.parseInline(f"<td>{extra}")[0]
                cells[-1].children = [*(cells[-1].children or ()), *(cell.children or ())]
