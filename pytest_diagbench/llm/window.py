"""Noticing that a model was not given its whole task, which is an error and never its score."""

from pytest_diagbench.errors import ProviderError
from pytest_diagbench.llm.failures import address
from pytest_diagbench.llm.models import Model
from pytest_diagbench.llm.replies import Reply, Stop

# No request with a task or tools in it is shorter. A server that reports less is counting something else.
_FEWEST_TOKENS = 256
# Prose has about four characters to a token, and SQL and logs have fewer.
_MOST_CHARACTERS_A_TOKEN = 6
_WINDOWS = [2**power for power in range(11, 21)]
_REMEDY = "give the model a larger context window (in Ollama, with OLLAMA_CONTEXT_LENGTH)"


class WindowCheck:
    """Follows the input tokens of one conversation's replies.

    Ollama and LM Studio make a long prompt fit by dropping its oldest messages, and tell nobody.
    """

    def __init__(self, model: Model) -> None:
        self._model = model
        self._has_replied = False
        self._first = self._last = 0

    def restart(self) -> None:
        """Forget the counts, since the agent has shortened its history itself."""
        self._first = self._last = 0

    def check(self, reply: Reply, characters: int, *, grew: bool) -> None:
        """Raise `ProviderError` if the request for `reply`, of about so many characters, was not read whole.

        `grew` says that it held all of the last request, with its reasoning. Otherwise it held the first.
        """
        where = address(self._model)
        if reply.stop is Stop.CONTEXT_FULL and not reply.usage.output_tokens and not self._has_replied:
            raise ProviderError(
                f"{where}: the task alone is too long for the model; {_REMEDY} ({reply.text})"
            )
        self._has_replied = True
        count, least = reply.usage.input_tokens, self._last if grew else self._first
        if self._model.is_hosted or not _FEWEST_TOKENS <= count <= characters:
            return
        # A prompt that is cut to the window gives that count every time.
        is_pinned = any(abs(count - window) <= 4 for window in _WINDOWS)
        if count < least:
            sign = f"its input fell from {least} tokens to {count} as the conversation grew"
        elif is_pinned and (count == least or characters > _MOST_CHARACTERS_A_TOKEN * count):
            sign = f"it read only {count} tokens of {characters} characters"
        else:
            self._first, self._last = self._first or count, count
            return
        raise ProviderError(f"{where}: the server dropped part of the prompt, since {sign}; {_REMEDY}")
