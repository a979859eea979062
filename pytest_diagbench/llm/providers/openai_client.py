"""The SDK client that both of OpenAI's APIs use."""

import openai

from pytest_diagbench.llm.models import Model
from pytest_diagbench.llm.structured import Shape

HOSTED_URL = "https://api.openai.com/v1"


def connect(model: Model) -> openai.OpenAI:
    """Return a client that takes no key or URL from the environment, and leaves retries to `Dialogue`."""
    return openai.OpenAI(api_key=model.api_key, base_url=model.base_url or HOSTED_URL, max_retries=0)


def json_schema(shape: Shape) -> dict[str, object]:
    """Return `shape` in the form that both APIs take for structured output."""
    return {"name": shape.name, "schema": dict(shape.schema), "strict": True}
