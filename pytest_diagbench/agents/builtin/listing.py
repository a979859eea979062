"""The agents that come with the package."""

from collections.abc import Mapping

from pytest_diagbench.agents.builtin.controls import noop, oracle
from pytest_diagbench.agents.builtin.oneshot import oneshot
from pytest_diagbench.agents.builtin.playbook import playbook
from pytest_diagbench.agents.builtin.react import react
from pytest_diagbench.agents.coding.claude_code import CLAUDE_CODE
from pytest_diagbench.agents.coding.codex import CODEX
from pytest_diagbench.agents.kind import AgentKind, with_model
from pytest_diagbench.agents.published.dbaiops import dbaiops
from pytest_diagbench.agents.published.dbot import dbot

BUILT_IN: Mapping[str, AgentKind] = {
    "react": with_model(react),
    "oneshot": with_model(oneshot),
    "codex": CODEX,
    "claude-code": CLAUDE_CODE,
    "dbot": with_model(dbot),
    "dbaiops": with_model(dbaiops),
    "playbook": AgentKind(lambda case, model: playbook, trusted=True),
    "oracle": AgentKind(lambda case, model: oracle(case), trusted=True),
    "noop": AgentKind(lambda case, model: noop, trusted=True),
}
