"""Each test fails if pytest or xdist changes the private behaviour that its subject relies on."""

import json
import os
from types import SimpleNamespace

import pytest
from execnet import XSpec

from pytest_diagbench.plugin import pytest_compat as compat

IMPORTS = "import pytest\nfrom pytest_diagbench.plugin import pytest_compat as compat\n"


def test_declared_options_are_those_of_every_group_and_of_none(pytester):
    seen = set()

    class Plugin:
        def pytest_addoption(self, parser):
            parser.addoption("--loose", "--other-spelling")
            parser.getgroup("mine").addoption("--grouped")
            seen.update(compat.declared_options(parser))

    pytester.inline_run(plugins=[Plugin()])
    assert seen >= {"--loose", "--other-spelling", "--grouped", "--maxfail"}
    assert "--agent" not in seen


def test_a_stand_in_module_has_the_tests_of_its_source(pytester):
    pytester.makefile(".yaml", case="not: python")
    pytester.makepyfile(source="def test_it(tmp_path): assert tmp_path.is_dir()")
    pytester.makeconftest(
        IMPORTS
        + "import source\nclass File(compat.StandInModule): source = source\n"
        + "def pytest_collect_file(file_path, parent): return File.from_parent(parent, path=file_path)"
    )
    pytester.runpytest("case.yaml", "-rp").stdout.fnmatch_lines(["PASSED case.yaml::test_it"])


@pytest.mark.parametrize("word", ["a::b[c]-d"])
def test_an_item_gives_up_its_parameters_fixtures_and_id(request, tmp_path, word):
    item = request.node
    assert compat.parameter_value(item, "word") == word
    assert compat.fixture_value(item, "tmp_path") == tmp_path
    assert compat.parameter_value(item.parent, "word") is compat.fixture_value(item, "capsys") is None
    assert compat.parse_node_id(item.nodeid) == (item.parent.nodeid, item.originalname, word)
    assert compat.parse_node_id(item.parent.nodeid) is None


def test_an_item_runs_again_unlogged_with_other_parameters(pytester):
    pytester.makepyfile("import pytest\n@pytest.mark.parametrize('n', [1])\ndef test_it(n): assert n == 1")
    pytester.makeconftest(
        IMPORTS
        + "def pytest_sessionfinish(session):\n"
        + "    (item,) = session.items\n"
        + "    print([report.outcome for report in compat.run_unlogged(item, n=2)], item.callspec.params)\n"
        + "    assert not compat.has_workers(session.config)"
    )
    result = pytester.runpytest("-s")
    result.assert_outcomes(passed=1)
    assert "['passed', 'failed', 'passed'] {'n': 1}" in result.stdout.str()


def test_no_bypassed_fixture_is_set_up(pytester):
    pytester.makeconftest(
        IMPORTS
        + "@pytest.fixture(autouse=True)\ndef costly(): raise AssertionError\n"
        + "@pytest.fixture\ndef answer(costly): raise AssertionError\n"
        + "@pytest.hookimpl(tryfirst=True)\n"
        + "def pytest_runtest_setup(item): compat.bypass_fixtures(item, {'answer': 42})"
    )
    pytester.makepyfile("def test_it(answer, request): assert answer == 42 and request.node")
    pytester.runpytest().assert_outcomes(passed=1)


def test_a_revoked_xfail_fails_the_run(pytester):
    pytester.makeconftest(
        IMPORTS
        + "@pytest.hookimpl(wrapper=True, tryfirst=True)\n"
        + "def pytest_runtest_makereport(): compat.revoke_xfail(report := (yield)); return report"
    )
    pytester.makepyfile(IMPORTS + "@pytest.mark.xfail\ndef test_bad(): assert 0\ndef test_good(): pass")
    result = pytester.runpytest()
    result.assert_outcomes(failed=1, passed=1)
    assert result.ret == pytest.ExitCode.TESTS_FAILED


@pytest.mark.parametrize(
    ("body", "options", "stopped"),
    [
        ("compat.stop_run(request.session, 'enough')", [], True),
        ("assert 0", ["-x"], True),
        ("assert 0", [], False),
    ],
)
def test_a_stopped_run_starts_no_further_item(pytester, body, options, stopped):
    pytester.makepyfile(IMPORTS + f"def test_first(request): {body}\ndef test_second(): pass")
    run = pytester.inline_run(*options)
    assert compat.was_stopped(run.getcall("pytest_sessionfinish").session) == stopped
    assert len(run.getcalls("pytest_runtest_call")) == (1 if stopped else 2)


def test_capture_files_are_pytests_own_and_can_be_truncated(pytester):
    pytester.makepyfile(
        IMPORTS
        + "import os\ndef test_it():\n"
        + "    for descriptor in compat.capture_files():\n"
        + "        os.write(descriptor, b'kept, cut')\n"
        + "        os.ftruncate(descriptor, 4)\n"
    )
    report = pytester.inline_run("--capture=fd").matchreport("test_it", when="call")
    assert (report.capstdout, report.capstderr) == ("kept", "kept")


def test_a_users_own_log_is_no_capture_file(tmp_path, capfd):
    captured = os.dup(1)
    try:
        with (tmp_path / "log").open("w") as log:
            os.dup2(log.fileno(), 1)
            assert compat.capture_files() == [2]
    finally:
        os.dup2(captured, 1)
        os.close(captured)


XDIST_CONFTEST = """
import json, pathlib

seen = {"local": [], "output": [], "attached": [], "heard": []}

def pytest_sessionstart(session):
    seen["here"] = compat.runs_items_here(session.config)
    seen["input"] = compat.worker_input(session.config)

def pytest_configure_node(node):
    seen["local"].append(compat.is_local(node))
    channel = compat.worker_input(node)["channel"] = compat.new_channel(node)
    channel.setcallback(seen["heard"].append)

def pytest_collection_finish(session):
    compat.worker_input(session.config)["channel"].send("hello")
    compat.worker_output(session.config)["word"] = "goodbye"

@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if call.when == "call":
        compat.attach(report, "ours", {"a": [1]})
        compat.stop_run(item.session, "enough")
    return report

def pytest_xdist_node_collection_finished(ids):
    seen["ids"] = list(map(compat.parse_node_id, ids))

def pytest_testnodedown(node):
    seen["output"].append(compat.worker_output(node)["word"])

def pytest_runtest_logreport(report):
    if hasattr(report, "node") and report.when == "call":
        seen["attached"] += [compat.detach(report, "ours"), compat.detach(report, "ours")]

def pytest_unconfigure(config):
    if not compat.worker_input(config):
        (config.rootpath / "seen.json").write_text(json.dumps(seen))
"""


def test_a_worker_and_its_controller_hear_from_each_other(pytester):
    pytester.makeconftest(IMPORTS + XDIST_CONFTEST)
    pytester.makepyfile(test_it=IMPORTS + "@pytest.mark.parametrize('x', ['one'])\ndef test_it(x): pass")
    result = pytester.runpytest("-n1")
    assert (result.ret, "enough" in result.stdout.str()) == (pytest.ExitCode.INTERRUPTED, True)
    seen = json.loads((pytester.path / "seen.json").read_text())
    assert set(seen.pop("output")) == {"goodbye"}
    assert seen == {
        "here": True,
        "input": {},
        "local": [True],
        "heard": ["hello"],
        "ids": [["test_it.py", "test_it", "one"]],
        "attached": [{"a": [1]}, None],
    }


@pytest.mark.parametrize(
    ("spec", "local"), [("popen", True), ("popen//chdir=far", False), ("popen//via=far", False)]
)
def test_a_worker_with_its_own_folder_or_machine_is_not_local(pytester, spec, local):
    """Configuring starts no worker."""
    assert compat.runs_items_here(pytester.parseconfigure("--dist=load", f"--tx={spec}")) == local
    assert compat.is_local(SimpleNamespace(gateway=SimpleNamespace(spec=XSpec(spec)))) == local


def test_all_that_pytest_prints_can_be_filtered(pytester):
    pytester.makeconftest(
        IMPORTS
        + "def pytest_sessionstart(session):\n"
        + "    reporter = session.config.pluginmanager.get_plugin('terminalreporter')\n"
        + "    compat.filter_terminal(reporter, lambda text: text.replace('before', 'after'))"
    )
    pytester.makepyfile("import warnings\ndef test_it(): warnings.warn('before'); assert not 'before'")
    output = pytester.runpytest().stdout.str()
    assert "UserWarning: after" in output and "before" not in output


def test_workers_can_be_turned_off(pytester):
    pytester.makeconftest(IMPORTS + "def pytest_configure(config): compat.turn_off_workers(config)")
    pytester.makepyfile(f"import os\ndef test_it(): assert os.getpid() == {os.getpid()}")
    pytester.runpytest("-n2").assert_outcomes(passed=1)
