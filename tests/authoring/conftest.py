import pytest


@pytest.fixture
def here(tmp_path, monkeypatch):
    """Not pytester's folder: it forgets the modules that a test imports, and a driver can't be loaded twice."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
