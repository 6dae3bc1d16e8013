import io

import pytest

from spacy_factuality.documents.reading import read_file


@pytest.fixture
def read():
    """The documents and failures in a file with this content."""

    def read_content(content, name, column=None):
        data = content.encode() if isinstance(content, str) else content
        return list(read_file(io.BytesIO(data), name, column))

    return read_content
