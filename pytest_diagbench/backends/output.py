"""Collecting a script's output in bounded memory."""

from pytest_diagbench.backends.protocol import MAX_OUTPUT_BYTES


class Output:
    """Keeps the start and the end of a stream."""

    def __init__(self) -> None:
        self._kept = bytearray()
        self._dropped = 0

    def add(self, chunk: bytes) -> None:
        self._kept += chunk
        if len(self._kept) > 2 * MAX_OUTPUT_BYTES:
            self._trim()

    def _trim(self) -> None:
        excess = max(len(self._kept) - MAX_OUTPUT_BYTES, 0)
        del self._kept[MAX_OUTPUT_BYTES // 2 : MAX_OUTPUT_BYTES // 2 + excess]
        self._dropped += excess

    def text(self) -> str:
        self._trim()
        gap = f"\n[{self._dropped:,} bytes left out]\n".encode() if self._dropped else b""
        half = MAX_OUTPUT_BYTES // 2
        return (self._kept[:half] + gap + self._kept[half:]).decode(errors="replace")
