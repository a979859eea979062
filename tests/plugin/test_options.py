import sys

import pytest

from tests.support.runs import collected

OWN_OPTIONS = """
def pytest_addoption(parser):
    parser.addoption("--model")
    parser.addoption("--agent")
"""


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--agent=oracel"], "unknown agent oracel (did you mean oracle?)"),
        (["--agent=artifacts:nowhere"], "there is no folder"),
        (["--agent=react"], "no model key: set OPENAI_API_KEY or ANTHROPIC_API_KEY"),
        (["--agent=noop", "--tier=most"], "--diag-tier must be one of none, partial, full, not most"),
        (["--agent=noop", "--diag-task=fix"], "--diag-task must be one of repair, rca"),
        (["--agent=noop", "--diag-min-score=70"], "--diag-min-score must be a number from 0 to 1, not 70"),
        (["--agent=noop", "--diag-timeout=nan"], "--diag-timeout must be a number"),
        (["--agent=noop", "--diag-max-steps=0"], "--diag-max-steps must be a whole number"),
        (["--agent=noop", "--diag-out=cases/held_seat/setup.sql/out"], "can't write to"),
    ],
)
def test_a_bad_option_stops_the_run_with_one_line(project, arguments, message):
    result = project.runpytest("cases", *arguments)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    (line,) = filter(None, result.errlines)
    assert message in line
    assert not (project.path / "reports").exists()


def test_the_one_key_in_a_dotenv_file_chooses_the_model_and_two_stop_the_run(project):
    (project.path / ".env").write_text("ANTHROPIC_API_KEY=not-a-real-key\n")
    (item,) = collected(project.runpytest("cases/held_seat", "--agent=react", "--co", "-q"))
    assert item.startswith("held_seat-react-anthropic/")
    (project.path / ".env").write_text("ANTHROPIC_API_KEY=not-a-real-key\nOPENAI_API_KEY=nor-this-one\n")
    assert "--diag-model" in project.runpytest("cases", "--agent=react", "--co").stderr.str()


def test_a_project_keeps_its_own_model_and_agent_options(project):
    project.makeconftest(OWN_OPTIONS)
    project.makepyfile(
        "def test_mine(pytestconfig): assert (pytestconfig.option.model, pytestconfig.option.agent) == ('m', 'a')"
    )
    project.runpytest("--model=m", "--agent", "a").assert_outcomes(passed=1)
    ours = project.runpytest("cases/held_seat", "--agent=a", "--diag-agent=noop", "--tier=none", "--co", "-q")
    assert collected(ours) == ["held_seat-noop-none"]


def test_where_model_is_the_projects_own_option_no_model_is_guessed(project):
    project.makeconftest(OWN_OPTIONS)
    (project.path / ".env").write_text("ANTHROPIC_API_KEY=not-a-real-key\n")
    result = project.runpytest("cases", "--diag-agent=react", "--model=openai/x", "--co")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert "--diag-model" in result.stderr.str()


def test_without_an_agent_the_plugin_collects_writes_and_imports_nothing(project):
    project.makepyfile(
        """
        import sys

        def test_mine():
            assert not {"pydantic", "psycopg", "pymysql", "yaml", "openai", "jinja2"} & set(sys.modules)
            assert "pytest_diagbench.plugin.entry" in sys.modules
        """
    )
    project.runpytest_subprocess().assert_outcomes(passed=1)
    assert not (project.path / "reports").exists()


def test_the_plugin_causes_no_further_search_of_the_installed_distributions(pytester):
    counting = pytester.makepyfile(
        counting="""
        import cProfile, importlib.metadata, sys, pytest

        with cProfile.Profile() as profile:
            pytest.main(sys.argv[1:])
        search = importlib.metadata.distributions.__code__
        print(sum(entry.callcount for entry in profile.getstats() if entry.code is search))
        """
    )

    def searches(*options):
        return int(pytester.run(sys.executable, counting, *options).outlines[-1])

    assert searches() == searches("-p", "no:diagbench") > 0


def test_an_agent_is_paired_only_with_the_models_of_its_provider(project):
    (project.path / ".env").write_text("ANTHROPIC_API_KEY=not-a-real-key\nOPENAI_API_KEY=nor-this-one\n")
    both = ("cases/held_seat", "--agent=codex", "--agent=claude-code", "--co", "-q")
    assert collected(project.runpytest(*both, "--model=openai/a", "--model=anthropic/b")) == [
        "held_seat-codex-openai/a-full",
        "held_seat-claude-code-anthropic/b-full",
    ]
    # Each has one provider, so two keys leave no doubt.
    assert len(collected(project.runpytest(*both))) == 2
    refused = project.runpytest(*both, "--model=openai/a").stderr.str()
    assert "--agent=claude-code can't use openai/a: add --diag-model=anthropic/NAME" in refused
