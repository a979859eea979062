"""What `diagbench check` remembers, and what makes it prove a case again."""

import re
import shutil
import uuid
from dataclasses import replace
from pathlib import Path

import grimp
import pytest

import pytest_diagbench
from pytest_diagbench.authoring.proof import cache as proofs
from pytest_diagbench.authoring.proof.cache import PROOF_PACKAGES, ProofCache
from pytest_diagbench.backends.local.backend import LocalBackend
from pytest_diagbench.backends.process import ProcessBackend
from pytest_diagbench.cache.fingerprint import covered_files
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.cases.builds import builds_of
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.progress import silent
from pytest_diagbench.servers.server import Server
from tests.support.cases import blocked_case_files, make_case, write_files
from tests.support.making import diagbench

SEAT = blocked_case_files("postgres")
CLAIMS = {"it holds": "as seen"}


def proof_cache(root, backend=LocalBackend, progress=silent):
    cache = Cache(root)
    return ProofCache(Bench(backend(cache, silent), cache, progress))


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def cache(root):
    return proof_cache(root)


@pytest.fixture
def case(tmp_path, cache):
    """One whose pass is stored."""
    case = make_case(tmp_path / "held_seat", SEAT | {"wrong_fixes/look.sql": "SELECT 1"})
    cache.remember(cache.key(case, 0), CLAIMS)
    return case


def test_a_pass_is_recalled_wherever_the_case_is_kept(cache, case, tmp_path):
    moved = load_case(shutil.copytree(case.folder, tmp_path / "elsewhere" / case.name))
    assert cache.recall(cache.key(moved, 0)).claims == CLAIMS


@pytest.mark.parametrize(
    "change",
    [
        {"setup.sql": "SELECT 1"},
        {"fixes/second.sql": "SELECT 1"},
        {"wrong_fixes/look.sql": "SELECT 2"},
        {"../causes.yaml": {"our_bug": "A bug of ours."}},
    ],
    ids=lambda change: next(iter(change)),
)
def test_a_changed_case_is_not_recalled(cache, case, change):
    assert cache.recall(cache.key(load_case(write_files(case.folder, change)), 0)) is None


@pytest.mark.parametrize("name", ["fixes/look.sql", "wrong_fixes/look.sh"])
def test_a_script_in_another_role_is_not_recalled(cache, case, name):
    (case.folder / "wrong_fixes/look.sql").rename(case.folder / name)
    assert cache.recall(cache.key(load_case(case.folder), 0)) is None


def test_another_name_seed_backend_server_or_grader_is_not_recalled(root, cache, case, monkeypatch):
    renamed = load_case(shutil.copytree(case.folder, case.folder.with_name("booking")))
    keys = [cache.key(renamed, 0), cache.key(case, 1), proof_cache(root, ProcessBackend).key(case, 0)]
    keys.append(cache.key(replace(case, chosen_build=builds_of("postgres")[-1]), 0))
    monkeypatch.setattr(proofs, "PROOF_PACKAGES", ("authoring/proof",))
    keys.append(proof_cache(root).key(case, 0))
    assert [cache.recall(key) for key in keys] == [None] * 5


def test_the_grader_s_fingerprint_covers_every_module_that_a_proof_imports():
    package = Path(pytest_diagbench.__file__).parent
    graph = grimp.build_graph(package.name, cache_dir=None)
    needed = graph.find_upstream_modules(f"{package.name}.authoring.proof.check")
    covered = {
        ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__")
        for path in covered_files(PROOF_PACKAGES)
    }
    assert f"{package.name}.grading.verdict" in needed
    assert needed - covered == set()


@pytest.mark.parametrize(
    ("old", "new"), [("{", ""), ('"format": 1', '"format": 2'), ('"seed": 0', '"seed": 1')]
)
def test_a_damaged_entry_or_another_format_is_not_recalled(root, cache, case, old, new):
    for path in root.glob("proofs/*.json"):
        path.write_text(path.read_text().replace(old, new))
    assert cache.recall(cache.key(case, 0)) is None


def test_a_cache_that_cannot_be_written_is_reported_and_stops_nothing(case, tmp_path):
    said = []
    cache = proof_cache(write_files(tmp_path / "cache", {"proofs": "a file"}), progress=said.append)
    cache.remember(key := cache.key(case, 0), CLAIMS)
    assert cache.recall(key) is None
    (tmp_path / "cache/proofs").unlink()
    cache.remember(key, CLAIMS)
    (entry,) = tmp_path.glob("cache/proofs/*")
    entry.unlink()
    entry.mkdir()
    cache.forget(key)
    assert [line.split(" the ")[0] for line in said] == ["can't remember", "can't remove"]


def test_the_cache_command_knows_of_proofs(case, tmp_path, monkeypatch, capsys):
    cache = proof_cache(tmp_path / "cache")
    cache.remember(key := cache.key(case, 0), CLAIMS)
    monkeypatch.setenv("DIAGBENCH_CACHE", str(tmp_path / "cache"))
    assert ["proofs", "1"] in [line.split()[:2] for line in diagbench(capsys, "cache").splitlines()]
    assert "kept 1 that a live run uses" in diagbench(capsys, "cache", "prune", "--all", "proofs")
    assert cache.recall(key)


@pytest.mark.heavy
def test_check_runs_no_server_for_a_pass_until_it_is_forced_and_remembers_no_failure(
    here, capsys, monkeypatch
):
    def refuse(*arguments):
        raise HarnessError("a server was asked for")

    # A wrong fix is no part of the digest, so this case is new while its template and baseline are cached.
    write_files(here / "held_seat", SEAT | {"wrong_fixes/look.sql": f"SELECT 1 -- {uuid.uuid4()}"})
    write_files(here / "other/held_seat", {"case.yaml": "tiket: x"})
    first = diagbench(capsys, "check", "-v", "held_seat")
    assert "ok    held_seat\n" in first and "  proven: restarting doesn't pass" in first

    monkeypatch.setattr(Server, "__init__", refuse)
    again = diagbench(capsys, "check", "-v", "held_seat", "other", status=1)
    assert re.search(r"^ok    held_seat \(remembered from \d{4}-\d\d-\d\d\)$", again, re.MULTILINE)
    assert "  proven: restarting doesn't pass" in again
    assert (
        "FAIL  other/held_seat\n" in again
        and "tiket: unknown key" in again
        and "held_seat has it too" in again
    )
    assert again.endswith(
        "1 of 2 proofs were remembered, and not run; --force runs them\n1 of 2 cases proven\n"
    )

    for options in (["--force"], []):
        assert "a server was asked for" in diagbench(capsys, "check", "held_seat", *options, status=1)
