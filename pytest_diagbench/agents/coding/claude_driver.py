"""Runs the Claude Agent SDK on the prompt on standard input: claude_driver.py OPTIONS.json

This file is run as a program, and imports nothing of the package.
"""

import asyncio
import json
import sys
from pathlib import Path

from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKError, ResultMessage, query

# The SDK's own limit on one message is 1 MB, which a long reply may pass.
LONGEST_MESSAGE = 64 << 20


async def main(path: str) -> None:
    """Run the SDK with the options in the file `path`, and print its errors."""
    options = ClaudeAgentOptions(**json.loads(Path(path).read_bytes()), max_buffer_size=LONGEST_MESSAGE)
    async for message in query(prompt=sys.stdin.buffer.read().decode(), options=options):
        if isinstance(message, ResultMessage) and message.is_error:
            print(message.result, flush=True)


if __name__ == "__main__":
    try:
        asyncio.run(main(sys.argv[1]))
    except ClaudeSDKError as error:
        sys.exit(str(error))
