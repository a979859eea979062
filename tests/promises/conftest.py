import shutil

import pytest

from tests.promises.release import RELEASE

# The frozen programs are run from copies.
collect_ignore = [RELEASE.name]


@pytest.fixture
def stored(tmp_path):
    """A copy of the folder that a user of the release kept: cases, agents and runs."""
    return shutil.copytree(RELEASE / "stored", tmp_path / "stored")
