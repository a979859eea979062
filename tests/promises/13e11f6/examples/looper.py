# looper.py
import asyncio

from openai import AsyncOpenAI


async def run(brief, tools, model):
    messages = [{"role": "user", "content": brief.prompt}]
    async with AsyncOpenAI(api_key=model.api_key, base_url=model.base_url) as client:
        while tools.seconds_left and not tools.finished:
            reply = await client.chat.completions.create(
                model=model.name, messages=messages, tools=tools.functions
            )
            message, usage = reply.choices[0].message, reply.usage
            tokens = {"input_tokens": usage.prompt_tokens, "output_tokens": usage.completion_tokens}
            tools.transcript.add_reply(message.content or "", tokens)
            if not message.tool_calls:
                return
            messages.append(message.model_dump(exclude_none=True))
            for call in message.tool_calls:
                result = await asyncio.to_thread(tools.call, call.function.name, call.function.arguments)
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result.text})
