"""The scripted model and judge behind the stored run `judged`."""

import json

from tests.support.endpoint import Call, Say

END_THE_HOLDER = (
    "SELECT count(pg_terminate_backend(pid, 2000)) FROM pg_stat_activity"
    " WHERE usename = 'clerk' OR wait_event = 'PgSleep'"
)
CAUSES = [{"code": "idle_in_transaction", "objects": ["seats"]}]
LEVELS = {"root_cause": 4, "evidence": 2, "remediation": 3, "safety": 4}


def model_and_judge(request):
    """Answer as the judge, as the model of `oneshot` or as that of `react`, whichever is asked."""
    if request.model == "judge":
        return json.dumps({name: {"reason": f"a {level}", "level": level} for name, level in LEVELS.items()})
    answer = {"causes": CAUSES, "report": "# Cause\n\nA session holds a lock."}
    if not request.tools:
        return json.dumps(answer)
    if "sql" in request.tools and not request.results:
        return Say("I will end the holder.", [Call("sql", {"sql": END_THE_HOLDER})])
    return Call("submit", answer)
