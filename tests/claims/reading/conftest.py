import pytest

from spacy_factuality.claims.reading.report import read_report, report_inputs


@pytest.fixture
def read(tmp_path):
    """`content` is text, bytes, or an object that saves itself."""

    def read_content(name, content):
        path = tmp_path / name
        if hasattr(content, "save"):
            content.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_report(report_inputs([path]).read(path), name)

    return read_content
