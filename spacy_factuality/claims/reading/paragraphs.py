"""The headings, paragraphs and list items of a plain text."""

import re
from collections.abc import Iterator

from spacy_factuality.claims.reading.lists import heads_list
from spacy_factuality.readers.blocks import TOP_RANK, Block
from spacy_factuality.readers.list_marks import CLEAR_MARK
from spacy_factuality.text.plain_text import PlainText

_ITEM_START = re.compile(rf"(?<=[\r\n])(?=[ \t]*(?:{CLEAR_MARK}))")
_MARKDOWN_HEADING = re.compile(r"^(#{1,6}) +(.*)", re.MULTILINE)
_FIRST_LINE = re.compile(r"(?:\A|\n\r?\n)([^\r\n]{1,80})\r?\n(?=([^\r\n]+))")
_TEXT_BLOCK = re.compile(r"\S(?:[^\n]*\S)?")


def text_blocks(text: str) -> Iterator[Block]:
    text = _ITEM_START.sub("\n\n", _MARKDOWN_HEADING.sub(r"\n\g<0>\n\n", text)).replace("**", "")
    text = _FIRST_LINE.sub(lambda found: found[0] + "\n" * heads_list(*found.groups()), text)
    plain = PlainText(text)
    for block in _TEXT_BLOCK.finditer(plain.text):
        start, end = plain.original_span(*block.span())
        if heading := _MARKDOWN_HEADING.fullmatch(text[start:end]):
            yield Block(heading[2], TOP_RANK - len(heading[1]))
        else:
            before = text[max(start - 20, 0) : start].expandtabs()
            yield Block(before[len(before.rstrip(" ")) :] + text[start:end])
