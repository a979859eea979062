"""The SDK client that both of OpenAI's APIs use."""

import openai

from pytest_diagbench.llm.models import Model
from pytest_diagbench.llm.structured import Shape

HOSTED_URL = "https://api.openai.com/v1"


def connect(model: Model) -> openai.OpenAI:
    """A client that takes no key or URL from the environment. Retries are ours, to refund their time."""
    return openai.OpenAI(api_key=model.api_key, base_url=model.base_url or HOSTED_URL, max_retries=0)


def json_schema(shape: Shape) -> dict[str, object]:
    return {"name": shape.name, "schema": dict(shape.schema), "strict": True}
