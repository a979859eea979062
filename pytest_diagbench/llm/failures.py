"""Whose fault a failed request is, and so whether it is retried, graded or reported as an error."""

import json
import re
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz

from pytest_diagbench.errors import ProviderError
from pytest_diagbench.llm.model_options import SHORTEST_SECRET
from pytest_diagbench.llm.models import Model
from pytest_diagbench.llm.replies import Reply, Stop, Usage

LONGEST_DETAIL = 400

# Spent quota comes as a 429, like a rate limit, and the text of a rate limit may mention billing.
# So codes decide, except where a provider gives none.
_QUOTA_CODE = re.compile(r"insufficient_quota|spend_limit|usage_limit|credit_balance|billing")
_QUOTA_TEXT = re.compile(r"credit balance is too low|reached your specified .*usage limits")
_CONTEXT_CODE = re.compile(r"context_length_exceeded|context_window_exceeded|exceed_context_size")
_CONTEXT_TEXT = re.compile(
    "|".join(
        [
            r"(prompt|input|conversation|messages)( is| are| was)? too (long|large)",
            r"(exceeds?|exceeding|overflows) [\w' ]*context[ _](window|length|size|limit)",
            r"(longer|larger|greater) than [\w' ]*context[ _](window|length|size|limit)",
            r"context[ _](window|length|limit) (is only|exceed|overflow)",
            r"max(imum)?[ _](context|model|prompt|sequence|seq)[ _](len|size)",
            r"(input|prompt)[ _](token|length)[^.]* exceed",
            r"prompt exceeds max|exceeded model token limit|too many input tokens",
            r"reduce the length of the (messages|prompt|input)",
            r"`inputs` tokens \+ `max_new_tokens` must be",
            # vLLM takes the prompt off the window, and checks what is left.
            r"max_tokens must be at least 1, got -?\d",
        ]
    )
)
# A server that parses the model's output may fail the request over it: Groq, Ollama, llama.cpp and Bedrock.
_MALFORMED_CODE = re.compile(r"tool_use_failed|json_validate_failed|output_parse_failed")
_MALFORMED_TEXT = re.compile(
    r"error parsing tool call|failed to parse (tool call|input at pos)|malformed_function_call"
    r"|model produced (output that does not match|invalid sequence)"
)
_RATE_TEXT = re.compile(r"rate.limit|per (minute|hour|day)")
_MODERATION_TEXT = re.compile(r"requires moderation|input was flagged")
_NO_MODEL_TEXT = re.compile(r"model identifier is invalid")
_FORMAT_TEXT = re.compile(
    r"response[_ ]format|json[_ ](schema|object|mode)|(text|output_config)\.format|structured output"
)
_POLICY_CODE = re.compile(r"content_filter|(content|misalignment)_policy_violation|(bio|cyber)_policy")
_POLICY_TEXT = re.compile(r"content (filtering|management) policy|violating our usage polic")


class AccountError(ProviderError):
    """A rejected key, spent quota or unknown model. Every other episode of this model would fail too."""


class ProviderOutage(Exception):
    """A failure of the provider's that may pass."""

    def __init__(self, detail: str, retry_after: float | None = None) -> None:
        super().__init__(detail)
        self.retry_after = retry_after


class Silence(ProviderOutage):
    """An outage in which the endpoint was quiet for so long that it is taken to have hung."""


class OutOfTime(Exception):
    """The end of the time budget, reached while the model was still writing."""

    usage = Usage()
    """What the server had counted by then."""


class Rejection(Exception):
    """An error that the endpoint itself sent: with an HTTP status, or with none in mid-stream."""

    def __init__(self, body: object, status: int | None = None, headers: Mapping[str, str] | None = None):
        super().__init__(status)
        self.status = status
        self.retry_after = _retry_after(headers or {})
        if isinstance(body, list) and body:
            body = body[0]
        if isinstance(body, dict):
            body = body.get("error") or body
        error = body if isinstance(body, dict) else {"message": body or "no details"}
        details = error.get("details")
        error_code = details.get("error_code") if isinstance(details, dict) else None
        self.codes = " ".join(
            str(code) for code in (error.get("type"), error.get("code"), error_code) if code
        )
        self.text = str(error.get("message") or error)
        # OpenRouter says only "Provider returned error", and keeps the provider's own words here.
        metadata = error.get("metadata")
        if isinstance(metadata, dict) and (raw := metadata.get("raw")):
            inner = Rejection(parsed_body(raw))
            self.codes, self.text = f"{self.codes} {inner.codes}", f"{self.text}: {inner.text}"

    @property
    def refuses_the_format(self) -> bool:
        """Whether the server has no structured output of the kind that was asked for."""
        is_about_it = _FORMAT_TEXT.search(self.text.lower()) and not _MALFORMED_CODE.search(self.codes)
        return self.status in (400, 422) and bool(is_about_it)


def parsed_body(body: object) -> object:
    """Return an error's body as JSON data, or as it is if it isn't JSON text."""
    try:
        return json.loads(body) if isinstance(body, str) else body
    except ValueError:
        return body


def interpret(rejection: Rejection, model: Model) -> Reply | ProviderOutage | ProviderError:
    """Classify a rejection: a reply if the model's own conversation was turned down, else a failure.

    An `ProviderOutage` is to be retried, and a `ProviderError` raised.
    """
    status, codes, text = rejection.status, rejection.codes, rejection.text.lower()
    origin = f"HTTP {status}" if status else "error in mid-stream"
    detail = printable(f"{origin}: {rejection.text}", model)

    if status == 402 or _QUOTA_CODE.search(codes) or _QUOTA_TEXT.search(text):
        return AccountError(f"{address(model)}: the account's quota is spent; add to it ({detail})")
    if status in (None, 400, 403, 413, 422):
        if _POLICY_CODE.search(codes) or _POLICY_TEXT.search(text):
            return Reply(detail, (), Stop.REFUSED, Usage())
        # The room that we reserve for the reply is our choice, not something that the agent used up.
        if model.provider == "anthropic" and re.search(r"max_(completion_)?tokens", text):
            return ProviderError(f"{address(model)}: lower DIAGBENCH_ANTHROPIC_MAX_TOKENS ({detail})")
        if re.search(r"max_\w*tokens\W* is too large", text):
            return ProviderError(f"{address(model)}: ask for a shorter reply ({detail})")
        if _MODERATION_TEXT.search(text):
            return ProviderError(
                f"{address(model)}: a gateway's moderation kept the request from the model ({detail})"
            )
    if status in (None, 400, 403, 413, 422, 424, 500):
        # First, since such an error may quote what the model wrote.
        if _MALFORMED_CODE.search(codes) or _MALFORMED_TEXT.search(text):
            return Reply(detail, (), Stop.MALFORMED, Usage())
        if _CONTEXT_CODE.search(codes) or (_CONTEXT_TEXT.search(text) and not _RATE_TEXT.search(text)):
            return Reply(detail, (), Stop.CONTEXT_FULL, Usage())
    if status in (401, 403):
        return AccountError(f"{address(model)}: {_key_advice(model)} ({detail})")
    if status == 404 or "model_not_found" in codes or _NO_MODEL_TEXT.search(text):
        return AccountError(f"{address(model)}: no such model; check its name and the base URL ({detail})")
    if status is None or status in (408, 409, 424, 425, 429, 499) or (status >= 500 and status != 501):
        return ProviderOutage(detail, rejection.retry_after)
    may_need_chat = model.provider == "openai" and model.base_url and model.openai_api != "chat"
    hint = "; if it speaks only Chat Completions, set DIAGBENCH_OPENAI_API=chat" if may_need_chat else ""
    return ProviderError(f"{address(model)}: the request was rejected{hint} ({detail})")


def _key_advice(model: Model) -> str:
    if source := model.key_source:
        return f"the key was rejected; check {source}"
    platform = model.platform
    return (
        "the key was rejected, since this server gets only a placeholder; name its key's variable with "
        f"--diag-api-key-env=VARIABLE. {platform.key_variables[0]} goes only to its provider, "
        f"or to the server that {platform.url_variable} names"
    )


def address(model: Model) -> str:
    """Return the model's name for a message, with its server if it isn't hosted."""
    return f"{model} at {model.base_url}" if model.base_url else str(model)


def printable(detail: str, model: Model) -> str:
    """Return a server's words as one short line, without the key, which some servers repeat."""
    return " ".join(without_keys(detail, model).split())[:LONGEST_DETAIL]


def without_keys(text: str, model: Model) -> str:
    """Return a server's words without the model's key and the values of its headers."""
    headers = [header.value for header in model.headers if len(header.value) >= SHORTEST_SECRET]
    for secret in sorted([*model.secrets, *headers], key=len, reverse=True):
        text = text.replace(secret, "[key]")
    return text


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if re.fullmatch(r"\d+(\.\d+)?", headers.get(name, "")):
            return float(headers[name]) * unit
    try:
        date = parsedate_tz(headers.get("retry-after", ""))
        return max(0.0, mktime_tz(date) - time.time()) if date else None
    except (ValueError, OverflowError):
        return None
