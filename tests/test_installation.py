"""The built wheel, in a clean environment outside the checkout. It needs pip's index."""

import os
import sys
import tarfile
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from pytest_diagbench.cases.discovery import find_cases
from tests.support.cases import write_files
from tests.support.commands import run
from tests.support.runs import read_run
from tests.support.stored_runs import contents

pytestmark = pytest.mark.heavy

CHECKOUT = Path(__file__).parents[1]
SHIPPED = {
    "pytest_diagbench": "pytest_diagbench",
    "docker": "pytest_diagbench/docker",
}
ARCHIVE = "pytest_diagbench/corpus.zip"
COMMON_PLUGINS = ("asyncio", "base-url", "cov", "html", "mock", "rerunfailures", "split", "timeout")
UNRELATED = {
    "pytest.ini": (
        "[pytest]\naddopts = --strict-markers --strict-config\nfilterwarnings = error\n"
        "asyncio_default_fixture_loop_scope = function\n"
    ),
    "conftest.py": (
        "def pytest_addoption(parser):\n"
        "    for name in ('--agent', '--model', '--tier', '--shard', '--backend'):\n"
        "        parser.addoption(name)\n"
    ),
    "samples/orders/case.yaml": "not: ours",
    "test_shop.py": """
import json, pathlib, pytest

def test_options(pytestconfig):
    seen = {k: repr(v) for k, v in vars(pytestconfig.option).items() if not k.startswith("diag_")}
    pathlib.Path("options.json").write_text(json.dumps(seen | {"plugins": None}, sort_keys=True))
    assert (pytestconfig.option.agent, pytestconfig.option.model) == ("smith", "t")

def test_mock(mocker, base_url): assert base_url == "here"
@pytest.mark.asyncio
async def test_async(): pass
def test_fails(): assert [1] == [2]
def test_errors(missing): pass
@pytest.mark.skip
def test_skipped(): pass
@pytest.mark.xfail
def test_expected(): assert 0
""",
}


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    """The wheel is built from the sdist, so whatever it holds the sdist holds too."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, CHECKOUT)
    return folder


@pytest.fixture
def programs(dist, tmp_path):
    """The environment lies in somebody's project, whose name and conftest must have no effect."""
    venv = write_files(tmp_path / "mysql-agent", {"conftest.py": "raise SystemExit('foreign')"}) / "venv"
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    pip(venv / "bin", "install", *dist.glob("*.whl"))
    return venv / "bin"


def pip(programs, *arguments):
    run(sys.executable, "-m", "pip", "--python", programs / "python", *arguments, "--no-compile")


def test_the_wheel_holds_the_package_the_corpus_and_the_images_and_nothing_else(dist):
    expected = {
        f"{target}/{path.relative_to(CHECKOUT / source)}"
        for source, target in SHIPPED.items()
        for path in (CHECKOUT / source).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    with zipfile.ZipFile(*dist.glob("*.whl")) as wheel, tarfile.open(*dist.glob("*.tar.gz")) as sdist:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected | {ARCHIVE}
        with zipfile.ZipFile(wheel.open(ARCHIVE)) as corpus:
            assert {CHECKOUT / name: corpus.read(name) for name in corpus.namelist()} == (
                contents(CHECKOUT / "samples")
                | contents(CHECKOUT / "incidents")
                | contents(CHECKOUT / "oncall")
                | contents(CHECKOUT / "datasets")
            )
        assert any(name.endswith(".dist-info/licenses/LICENSE") for name in wheel.namelist())
        assert not {".venv", ".env", "reports"} & {name.split("/")[1] for name in sdist.getnames()}
    assert "pytest_diagbench/py.typed" in expected


def test_a_git_url_installs_what_the_wheel_holds(dist, tmp_path):
    with tarfile.open(*dist.glob("*.tar.gz")) as sdist:
        sdist.extractall(tmp_path, filter="data")
    (source,) = tmp_path.iterdir()
    git = ("git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.com")
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        run(*git, *command)
    target = tmp_path / "site"
    pip(
        Path(sys.executable).parent,
        *("install", "--no-deps", "--no-build-isolation", "--target", target, f"git+{source.as_uri()}"),
    )
    with zipfile.ZipFile(*dist.glob("*.whl")) as wheel:
        expected = {target / n: wheel.read(n) for n in wheel.namelist() if ".dist-info/" not in n}
    assert contents(target / "pytest_diagbench") == expected


def test_the_installed_wheel_runs_the_main_job_and_leaves_other_projects_alone(programs, tmp_path):
    """One test, since xdist would give each of two an environment of its own to install."""
    env = {name: text for name, text in os.environ.items() if not name.startswith(("PYTEST_", "PYTHON"))}
    (tmp_path / "empty").mkdir()
    check_the_main_job(programs, {"cwd": tmp_path / "empty", "env": env})
    pip(programs, "install", *(f"pytest-{name}" for name in COMMON_PLUGINS))
    check_good_manners(programs, {"cwd": write_files(tmp_path / "shop", UNRELATED), "env": env})


def check_the_main_job(programs, place):
    def ids(*arguments, cwd=place["cwd"]):
        done = run(programs / "pytest", "--agent=noop", "--co", "-q", *arguments, **place | {"cwd": cwd})
        return sorted(line for line in done.stdout.splitlines() if "::" in line)

    assert len(ids()) == len(find_cases([]))
    assert ids() == ids(cwd=CHECKOUT)
    assert ids("-k", "mysql") == ids("-k", "mysql", cwd=CHECKOUT) != ids()

    job = ("--agent=playbook", "-m", "smoke", "--diag-fail-under=0", "--junitxml=junit.xml")
    output = run(programs / "pytest", *job, **place).stdout
    result = read_run(place["cwd"])
    assert result["summary"]["scored"] == len(ids("-m", "smoke"))
    assert result["summary"]["passed"] > 0
    assert {episode["engine"] for episode in result["episodes"]} == {"postgres", "mysql"}
    names = {case.get("classname") for case in ElementTree.parse(place["cwd"] / "junit.xml").iter("testcase")}
    assert "samples.postgres.ddl_lock_queue.case.yaml" in names
    assert "site-packages" not in output

    failing = ("samples/postgres/ddl_lock_queue", "--agent=noop", "--tier=none")
    assert (
        f"rerun    pytest {' '.join(failing)}\n"
        in run(programs / "pytest", *failing, status=1, **place).stdout
    )
    assert "ddl_lock_queue" in run(programs / "diagbench", "list", **place).stdout


def check_good_manners(programs, place):
    def observe(*arguments):
        theirs = ("--agent", "smith", "--model=t", "--tier=gold", "--base-url=here", "--timeout=600", "--cov")
        done = run(programs / "pytest", "-q", "-rA", *theirs, *arguments, status=1, **place)
        outcomes = done.stdout.partition("short test summary info")[2].rpartition(" in ")[0]
        files = sorted(path.name for path in place["cwd"].iterdir())
        return outcomes, files, (place["cwd"] / "options.json").read_text()

    with_us = observe()
    assert "1 failed, 3 passed, 1 skipped, 1 xfailed, 1 error" in with_us[0]
    assert with_us == observe("-p", "no:diagbench")
