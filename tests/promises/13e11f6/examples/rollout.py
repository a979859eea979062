# rollout.py
from pytest_diagbench import Environment

CANCEL = "SELECT pg_cancel_backend(pid) FROM pg_locks WHERE NOT granted AND mode = 'AccessExclusiveLock'"

with Environment(tier="none") as env:
    observation, info = env.reset("ddl_lock_queue", seed=0)
    print([tool["function"]["name"] for tool in env.tools])
    env.step({"name": "sql", "arguments": {"sql": CANCEL}})
    submit = {"name": "submit", "arguments": {"causes": [{"code": "ddl_lock_queue"}]}}
    observation, reward, terminated, truncated, info = env.step(submit)
    assert terminated and info["passed"] and not info["broken"]
    print(reward, info["diagnosis_score"], info["recovery_score"])
