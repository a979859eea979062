"""A run's export, held to the rules of the chat format."""

import json

from pytest_diagbench.results.export.examples import Export


def valid_examples(folder):
    examples = [json.loads(line) for line in Export([folder]).lines()]
    for example in examples:
        names = [tool["function"]["name"] for tool in example["tools"]]
        assert len(set(names)) == len(names)
        assert "system" not in [message["role"] for message in example["messages"][1:]]
        waiting = []
        for message in example["messages"]:
            if message["role"] == "tool":
                assert message["tool_call_id"] == waiting.pop(0)
                continue
            calls = message.get("tool_calls", [])
            assert (waiting, bool(calls or message["content"])) == ([], True)
            assert {call["function"]["name"] for call in calls} <= set(names)
            waiting = [call["id"] for call in calls]
        assert waiting == []
    return examples
