"""Looking at the live server through an episode's tools, in ways that leave it as it is."""

import re
from collections.abc import Iterator, Sequence

from pytest_diagbench.agents.published.knowledge_base import KNOWLEDGE
from pytest_diagbench.agents.published.metric_rules import Sample
from pytest_diagbench.agents.published.probes import probes
from pytest_diagbench.cases.schema import ADMIN, APP
from pytest_diagbench.cases.sql import Statement, split
from pytest_diagbench.engines import get_engine
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.tools.live_server import ToolResult
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.grading.recovery.rewrite import EXPLAINABLE

_READS = ("SELECT", "WITH", "TABLE", "VALUES", "SHOW", "EXPLAIN", "DESCRIBE", "DESC")
_MOST_PLANS = 8
_LITERAL = re.compile(r"[eE]?'|\$\w*\$")


class Inspector:
    """Read-only looks at the live server.

    Each method costs a step, and after an error as `app` another. With none left, the result says so.
    """

    def __init__(self, brief: Brief, tools: Tools) -> None:
        self._brief = brief
        self._tools = tools
        self._engine = get_engine(brief.engine)
        self._probes = probes(brief.engine)
        # What each account's connection must run before it is used again.
        self._pending = {APP: brief.init}

    def query(self, sql: str, account: str = ADMIN) -> ToolResult:
        """Run queries in a read-only transaction. Anything else is refused, which costs no step."""
        statements = split(sql, self._engine.dialect)
        if refusal := self._refusal(statements, _READS):
            return refusal
        return self._rolled_back("START TRANSACTION READ ONLY", [s.text for s in statements], account)

    def plans(self, sql: str = "") -> ToolResult:
        """Return the plans that `app` gets for `sql`, or else for the workload. No statement is run.

        As in the telemetry's `explain.txt`, `-- line N` comes before each. The `rows` describe the schema.
        """
        statements = split(sql or self._brief.workload, self._engine.dialect)
        if not sql:
            # What the workload prepares doesn't exist on our connection.
            statements = [s for s in statements if s.verb in EXPLAINABLE and s.verb != "EXECUTE"]
        if refusal := self._refusal(statements, EXPLAINABLE):
            return refusal
        shapes = {tuple(map(_shape, statement.tokens)): statement for statement in reversed(statements)}
        texts = []
        for statement in sorted(shapes.values(), key=lambda statement: statement.line)[:_MOST_PLANS]:
            texts.append(f"SELECT '-- line {statement.line}' AS plan")
            texts.append(self._engine.statements.explain_sql(statement, analyze=False))
        # MySQL won't explain a write in a read-only transaction.
        return self._rolled_back("START TRANSACTION", [*texts, self._engine.telemetry.schema_sql], APP)

    def metrics(self) -> Sample:
        """Return the server's metrics as they are now, or none if it doesn't answer."""
        both = (
            f"SELECT * FROM ({self._engine.telemetry.load_metrics_sql}) AS a, ({self._probes.metrics}) AS b"
        )
        result = self.query(both)
        header = next((line for line in result.text.splitlines() if " | " in line), "")
        return dict(zip(header.split(" | "), map(str, result.rows[0]), strict=True)) if result.rows else {}

    def host(self) -> ToolResult:
        """Read disks, processes, configuration files and the end of the log. It needs no running server."""
        if self._brief.access == "managed":
            return self._tools.call("manage_server", {"action": "log"})
        if self._brief.access == "readonly":
            return ToolResult("not run: an advisor can't see the host", is_error=True)
        return self._tools.call("shell", {"command": (KNOWLEDGE / "host.sh").read_text(encoding="utf-8")})

    def try_workload(self) -> ToolResult:
        """Run the workload as the application does."""
        if self._brief.access == "readonly":
            return ToolResult("not run: an advisor can't act as the application", is_error=True)
        if self._brief.on_call:  # Its `workload` has only the reads.
            return self._tools.call("run_workload", {})
        if "-- session:" in self._brief.workload:
            return ToolResult("not run: this workload needs several sessions in step", is_error=True)
        if self._tools.steps_left < 2:
            return ToolResult("not run: it needs two steps", is_error=True)
        where = {"account": APP, "connection": "application"}
        result = self._tools.call("sql", {"sql": f"{self._brief.init}\n;\n{self._brief.workload}", **where})
        if result.is_error:
            # Otherwise its row locks would stay, and block the application.
            self._tools.call("sql", {"sql": "ROLLBACK", **where})
        return result

    def snapshot(self) -> Iterator[tuple[str, str]]:
        """Yield the sessions, then whatever the telemetry lacks, by name. A part is read when it is taken."""
        engine, known = self._engine, self._brief.telemetry
        yield "live sessions", self.query(engine.telemetry.activity_sql).text
        if "server.log" not in known:
            yield "live host", self.host().text
        if "explain.txt" not in known:
            plans = self.plans()
            yield "live plans and schema", plans.text
            if plans.is_error:
                yield "live schema", self.query(engine.telemetry.schema_sql).text
        for name, sql in engine.telemetry.views_sql.items():
            if name not in known:
                yield f"live {name.removesuffix('.csv')}", self.query(sql).text

    def _refusal(self, statements: Sequence[Statement], verbs: Sequence[str]) -> ToolResult | None:
        if not statements:
            return ToolResult("not run: there is no statement that this applies to", is_error=True)
        for statement in statements:
            code = " ".join(token.strip('"` ') for token in statement.tokens if not _LITERAL.match(token))
            # Under DELIMITER, what looks like one statement can hold several.
            if statement.verb not in verbs or " ;" in statement.tokens:
                reason = f"only {', '.join(verbs)} may be used"
            elif found := self._probes.side_effects.search(code.lower()):
                reason = f"`{found[0]}` can change the server"
            else:
                continue
            return ToolResult(f"not run: {reason}, in `{statement.headline}`", is_error=True)
        return None

    def _rolled_back(self, begin: str, statements: Sequence[str], account: str) -> ToolResult:
        parts = [self._pending.pop(account, ""), begin, *statements, "ROLLBACK"]
        result = self._tools.call("sql", {"sql": "\n;\n".join(filter(None, parts)), "account": account})
        if result.is_error and account != ADMIN and self._tools.steps_left:
            # To `admin`, who does most of the looking, it would seem a session left idle in a transaction.
            self._tools.call("sql", {"sql": "ROLLBACK", "account": account})
        elif result.is_error:
            self._pending[account] = "ROLLBACK"
        return result


def _shape(token: str) -> str:
    return "?" if token[0].isdigit() or _LITERAL.match(token) else token
