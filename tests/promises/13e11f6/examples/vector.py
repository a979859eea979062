# vector.py
from gymnasium.vector import SyncVectorEnv

from pytest_diagbench.training.gym import GymEnvironment

envs = SyncVectorEnv([lambda: GymEnvironment(tier="none")] * 2)
briefs, infos = envs.reset(seed=0, options={"case": "ddl_lock_queue"})
observations, *_ = envs.step(['{"name": "sql", "arguments": {"sql": "SELECT 6 * 7"}}'] * 2)
assert all("42" in observation for observation in observations)
envs.close()
