# conftest.py
def pytest_diagbench_agents():
    return {"runbook": "runbook:run"}  # or the function itself
