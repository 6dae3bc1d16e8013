"""Small PDFs with text at known places, for benchmarks and tests. PDFium cannot set ligatures."""

from collections.abc import Sequence
from typing import NamedTuple

LEADING = 13
DRAWN_BULLET = "\0"  # comes out as a shape, with no character behind it
_DIGIT_WIDTH = 5.56
_FI_CODE = "\x7f"
_FONT = (
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica "
    "/Encoding << /BaseEncoding /WinAnsiEncoding /Differences [127 /fi] >> >>"
)
_PICTURE = "q 600 0 0 780 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q"
# With these keys no password opens the file, so nothing in it need really be enciphered.
_LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'1' * 64}> /U <{'2' * 64}> >>"


class Text(NamedTuple):
    text: str
    x: float
    y: float
    size: float = 10


def column(lines: Sequence[str], *, x: float = 50, y: float = 680) -> list[Text]:
    return [Text(line, x, y - LEADING * row) for row, line in enumerate(lines) if line]


def table(
    rows: Sequence[Sequence[str]], edges: Sequence[float], *, y: float = 600, align: float = 1
) -> list[Text]:
    """Names start at the first edge. Values end (`align` 1), start (0) or centre at the others."""
    return [
        Text(cell, edge - _DIGIT_WIDTH * len(cell) * (align if at else 0), y - 1.4 * LEADING * row)
        for row, cells in enumerate(rows)
        for at, (cell, edge) in enumerate(zip(cells, edges, strict=False))
        if cell
    ]


def pdf(
    pages: Sequence[Sequence[Text] | None], *, locked: bool = False, sideways: bool = False
) -> bytes:
    """A page that is None is a picture. Text is drawn in the order given."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        _FONT,
    ]
    box = "/MediaBox [0 0 792 612] /Rotate 90" if sideways else "/MediaBox [0 0 612 792]"
    for page in pages:
        content = _PICTURE if page is None else "\n".join(map(_drawn, page))
        content = f"0 1 -1 0 792 0 cm\n{content}" if sideways else content
        objects += [
            f"<< /Type /Page /Parent 2 0 R {box} /Contents {len(objects) + 2} 0 R "
            "/Resources << /Font << /F 3 0 R >> >> >>",
            f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        ]
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"<< /Size {len(objects) + 1} /Root 1 0 R {_LOCK if locked else ''} >>"
    return f"{body}{table}trailer\n{trailer}\nstartxref\n{len(body)}\n%%EOF\n".encode("ascii")


def _drawn(text: Text) -> str:
    if text.text == DRAWN_BULLET:
        return f"{text.x} {text.y + 2} 3 3 re f"
    codes = text.text.replace("ﬁ", _FI_CODE).encode("cp1252", "replace").hex()
    return f"BT /F {text.size} Tf {text.x} {text.y} Td <{codes}> Tj ET"
