import pytest

from pytest_diagbench.cli.main import main
from pytest_diagbench.episode.lifecycle import Episode
from tests.support.cases import blocked_case_files, make_case, write_files

pytestmark = pytest.mark.heavy


@pytest.fixture
def case(tmp_path):
    return make_case(tmp_path / "seat", blocked_case_files("postgres") | {"ops/desks.md": "Two desks."})


@pytest.mark.parametrize("tier", ["partial", "full"])
def test_it_writes_the_ticket_and_what_agents_are_shown(bench, case, tmp_path, capsys, tier):
    assert main(["capture", str(case.folder), "-o", str(tmp_path / "a" / "b"), "--tier", tier]) == 0
    captured = Episode(bench, case).capture()
    out = tmp_path / "a" / "b"
    written = {path.relative_to(out).as_posix(): path.read_bytes().decode() for path in out.rglob("*.*")}
    assert written == {
        "ticket.txt": "Booking a seat hangs.\n",
        "workload.sql": case.workload.text,
        "ops/desks.md": "Two desks.",
        **captured.at(tier),
    }
    assert captured.digest in capsys.readouterr().out


@pytest.mark.parametrize(
    ("out", "message"), [("out", "holds server.log already"), ("out/server.log", "can't write")]
)
def test_it_overwrites_nothing(case, tmp_path, capsys, out, message):
    write_files(tmp_path, {"out/server.log": "precious"})
    assert main(["capture", str(case.folder), "-o", str(tmp_path / out)]) == 2
    assert message in capsys.readouterr().err
    assert [path.read_text() for path in (tmp_path / "out").iterdir()] == ["precious"]
