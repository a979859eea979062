import json

import pytest

from pytest_diagbench.authoring.records.reading import read_incidents


@pytest.fixture
def read(tmp_path):
    """Reads text, bytes or JSON's data as the file `name`, with a mapping of these keys if any."""

    def read(name, content, mapping=None, encoding=None):
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        if mapping:
            (tmp_path / "map.yaml").write_text(f"format: 1\n{mapping}")
        return read_incidents(tmp_path / name, mapping and tmp_path / "map.yaml", encoding)

    return read
