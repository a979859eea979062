import io
import json
from dataclasses import dataclass

import psutil
import pytest

from pytest_diagbench.cli.main import main
from tests.support.cases import blocked_case_files, write_files


@dataclass(frozen=True)
class Said:
    out: str
    err: str

    @property
    def data(self):
        return json.loads(self.out)


@pytest.fixture
def hosts():
    """Gives the hosts that this test has started, and that still run."""
    before = set(psutil.Process().children())

    def hosts():
        ours = [child for child in psutil.Process().children() if child not in before]
        return [child for child in ours if child.status() != psutil.STATUS_ZOMBIE]

    yield hosts
    for host in hosts():
        host.kill()


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch, hosts):
    """The current folder, with one case. The plays are kept under a path too long for a socket."""
    folder = tmp_path / "project"
    write_files(folder / "cases/held_seat", blocked_case_files("postgres"))
    monkeypatch.chdir(folder)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / ("state" * 25)))
    monkeypatch.delenv("DIAGBENCH_PLAY", raising=False)
    return folder


@pytest.fixture
def play(capsys, monkeypatch):
    """Runs `diagbench play`, which must exit with `status`. `play.seen` has all that it has printed."""

    def play(*arguments, status=0, typed=b""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed)))
        capsys.readouterr()
        exited = main(["play", *map(str, arguments)])
        said = Said(*capsys.readouterr())
        play.seen += said.out + said.err
        assert exited == status, said.out + said.err
        return said

    play.seen = ""
    return play
