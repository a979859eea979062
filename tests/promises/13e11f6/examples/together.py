# together.py
import asyncio

from pytest_diagbench import Environment


async def rollout(code):
    async with Environment("ddl_lock_queue", tier="none") as env:
        await env.areset(seed=0)
        step = await env.astep({"name": "submit", "arguments": {"causes": [{"code": code}]}})
        return step.reward


async def main():
    right, wrong = await asyncio.gather(rollout("ddl_lock_queue"), rollout("deadlock"))
    assert right > wrong


asyncio.run(main())
