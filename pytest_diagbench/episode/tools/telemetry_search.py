"""Paging and searching captured telemetry."""

from collections.abc import Mapping

from pytest_diagbench.episode.tools.live_server import ToolResult
from pytest_diagbench.episode.tools.rendering import MAX_OBSERVATION
from pytest_diagbench.episode.tools.schemas import ReadTelemetry, SearchTelemetry

_PAGE = MAX_OBSERVATION - 200
_LONGEST_LINE = 4000
_MOST_MATCHES = 100


class TelemetryFiles:
    """The files behind the tools `read_telemetry` and `search_telemetry`."""

    def __init__(self, files: Mapping[str, str]) -> None:
        self._files = {name: text.splitlines() for name, text in files.items()}

    def read(self, call: ReadTelemetry) -> ToolResult:
        """Return one page of a file, and where the next begins."""
        if call.file not in self._files:
            return self._unknown(call.file)
        lines = self._files[call.file]
        page: list[str] = []
        size = 0
        for line in map(_shortened, lines[call.start_line - 1 :]):
            size += len(line) + 1
            if size > _PAGE:
                break
            page.append(line)
        end = call.start_line - 1 + len(page)
        where = (
            f"lines {call.start_line} to {end} of {len(lines)}"
            if page
            else f"the file has {len(lines)} lines"
        )
        more = f"; go on with start_line={end + 1}" if end < len(lines) else ""
        return ToolResult("\n".join([*page, f"[{where}{more}]"]))

    def search(self, call: SearchTelemetry) -> ToolResult:
        """Return the first lines that hold any of the call's texts."""
        if call.file and call.file not in self._files:
            return self._unknown(call.file)
        # Plain text and no regular expression, which could run for longer than any budget.
        wanted = [part.strip() for part in call.text.lower().split("|") if part.strip()]
        matches = [
            f"{name}:{number}: {_shortened(line)}"
            for name, lines in self._files.items()
            if call.file in ("", name)
            for number, line in enumerate(lines, 1)
            if any(part in line.lower() for part in wanted)
        ]
        shown = f", the first {_MOST_MATCHES} shown" if len(matches) > _MOST_MATCHES else ""
        return ToolResult("\n".join([*matches[:_MOST_MATCHES], f"[{len(matches)} matching lines{shown}]"]))

    def _unknown(self, file: str) -> ToolResult:
        return ToolResult(f"there is no file {file}; there are {', '.join(self._files)}", is_error=True)


def _shortened(line: str) -> str:
    return line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]} [line cut]"
