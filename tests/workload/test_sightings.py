import math

import pytest

from pytest_diagbench.engines import get_engine
from pytest_diagbench.workload.commits.sightings import most_runs

WRITE = """UPDATE "Jobs" SET state = 'done' WHERE id = (SELECT min(id) FROM "Jobs" WHERE queue = $1) \\bind 7 \\g"""
QUOTED = (
    r"""psql -c "update \"Jobs\" set state='done' where id=(select min(id) from \"Jobs\" where queue=7)" """
)


@pytest.mark.parametrize(
    ("sent", "runs"),
    [
        (
            [
                """UPDATE "Jobs" SET state = 'done' WHERE id = 1""",
                'SELECT min(id) FROM "Jobs" WHERE queue = 7',
            ],
            0,
        ),
        ([f"{WRITE}\n{WRITE}", "SELECT 1", QUOTED], 3),
        ([f"cat > w.sql <<'END'\n{WRITE}\nEND", "psql -f w.sql", "psql -f w.sql"], 2),
        ([f"for n in 1 2 3; do {QUOTED}; done"], math.inf),
        ([f"cat > w.sql <<'END'\n{WRITE}\nEND", "pgbench -f w.sql"], math.inf),
        ([WRITE, "for n in 1 2 3; do date; done"], 1),
    ],
)
def test_runs_are_counted_from_what_an_agent_sent(sent, runs):
    assert most_runs([WRITE], sent, get_engine("postgres").dialect) == runs
