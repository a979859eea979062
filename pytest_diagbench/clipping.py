"""Shortening a long text or stream to its start and its end, with a line that says how much is missing."""


def clip(text: str, longest: int, *, head_share: float = 0.5, marker: str = "characters left out") -> str:
    """Return `text`, without its middle if it has more than `longest` characters.

    `head_share` of what is kept comes from the start. The line between the two parts, which doesn't count
    towards `longest`, reads like "[1,234 characters left out]".
    """
    if len(text) <= longest:
        return text
    head, tail = int(longest * head_share), int(longest * (1 - head_share))
    return _joined(text[:head], len(text) - head - tail, marker, text[len(text) - tail :])


class ClippedStream:
    """The start and the end of a stream of bytes, collected in bounded memory.

    One thread may add to it while others read it.
    """

    def __init__(self, longest: int) -> None:
        self.size = 0
        """How many bytes have been added, whether or not they are kept."""
        self._longest = longest
        self._half = longest // 2
        self._kept = bytearray()

    def add(self, chunk: bytes) -> None:
        """Append the stream's next bytes."""
        self._kept += chunk
        self.size += len(chunk)
        if len(self._kept) > 2 * self._longest:
            del self._kept[self._half : -self._half]

    def text(self) -> str:
        """Return the stream as text, without its middle if it has more than `longest` bytes."""
        if self.size <= self._longest:
            return self._kept.decode(errors="replace")
        head = self._kept[: self._half].decode(errors="replace")
        return _joined(head, self.size - 2 * self._half, "bytes left out", self.tail(self._half))

    def tail(self, size: int) -> str:
        """Return the last `size` bytes as text. `size` is at most half of `longest`."""
        return self._kept[-size:].decode(errors="replace")


def _joined(head: str, missing: int, marker: str, tail: str) -> str:
    return f"{head}\n[{missing:,} {marker}]\n{tail}"
