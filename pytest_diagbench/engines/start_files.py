"""Reading the files that a server starts from, and the limits that the operating system sets it."""

import re
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from pytest_diagbench.cache.store import content_hash
from pytest_diagbench.engines.configuration import portable
from pytest_diagbench.engines.engine import Shell
from pytest_diagbench.engines.layout import Layout

# Built-in commands only, since every episode runs this.
_PRINT = """
cd "$DB_ROOT"; shopt -s globstar nullglob
read -r pid < {pid_file}
for file in etc/** bin/* /proc/$pid/limits /proc/$$/limits {more}; do
  [[ -f $file ]] || continue
  text=; IFS= read -r -d '' -n 200000 text < "$file"
  [[ $file == bin/* && ! -x $file ]] && text+=$'\\n# not executable'
  [[ $file == /proc/$$/limits ]] && file=/proc/self/limits
  printf '\\36%s\\37%s' "${{file#"$DB_ROOT"/}}" "$text"
done
"""
# Each with its flag for `ulimit`, and the bytes in that command's unit.
_LIMITS = {
    "open files": ("n", 1),
    "processes": ("u", 1),
    "file size": ("f", 1024),
    "address space": ("v", 1024),
    "data size": ("d", 1024),
    "cpu time": ("t", 1),
}
_ULIMIT = re.compile(r"(?m)^[^#\n]*?\bulimit\b([^#;&|\n]*)")
_OPTION = re.compile(r"""(?:-c\s*|--)([\w.-]+)(?:=("[^"]*"|'[^']*'|[^\s"']*))?""")


@dataclass(frozen=True)
class StartFiles:
    """The text of a server's configuration files and commands, by their path below its root."""

    texts: Mapping[str, str]
    running_limits: dict[str, str]
    """As settings. One that is no tighter than the box's own is `unlimited`, whatever the host allows."""

    @classmethod
    def read(cls, shell: Shell, root: str, pid_file: str, more: Iterable[str]) -> "StartFiles":
        """Read `etc`, `bin` and whichever of `more` exist."""
        printed = shell(_PRINT.format(pid_file=pid_file, more=shlex.join(more)))
        texts = dict(part.partition("\x1f")[::2] for part in printed.split("\x1e")[1:])
        inherited = _soft_limits(texts.pop("/proc/self/limits", ""))
        running = {_setting(name): "unlimited" for name in _LIMITS}
        for path in [path for path in texts if path.startswith("/proc/")]:
            for name, value in _soft_limits(texts.pop(path)).items():
                if value < inherited.get(name, float("inf")):
                    running[_setting(name)] = str(value)
        return cls(
            {portable(path, root): text.replace(root, "$DB_ROOT") for path, text in texts.items()}, running
        )

    def checksums(self, but: Iterable[str] = ()) -> dict[str, str]:
        """Return a checksum of each file, `but` those named."""
        return {path: content_hash(self.texts[path])[:8] for path in sorted(self.texts.keys() - set(but))}

    def stored_limits(self) -> dict[str, str]:
        """Return the limits that start-server would set, as settings."""
        commands = _ULIMIT.findall(
            "\n".join(self.texts.get(p, "") for p in (Layout.LIMITS, "bin/start-server"))
        )
        given = dict(re.findall(r"-[SH]*([a-z])\s*(\w+)", " ".join(commands)))
        return {
            _setting(name): str(int(given[flag]) * unit) if given[flag].isdecimal() else "unlimited"
            for name, (flag, unit) in _LIMITS.items()
            if flag in given
        }

    def command_options(self, program: str) -> list[tuple[str, str]]:
        """Return the long options and the `-c` settings that start-server passes to `program`."""
        script = self.texts.get("bin/start-server", "").replace("\\\n", " ")
        lines = re.findall(rf"(?m)^[^#\n]*?\b{program}\b(.*)", script)
        return [(name, value.strip("\"'")) for name, value in _OPTION.findall(" ".join(lines))]


def _soft_limits(table: str) -> dict[str, int]:
    found = re.findall(rf"(?m)^Max ({'|'.join(_LIMITS)}) +(\d+)", table)
    return {name: int(value) for name, value in found}


def _setting(limit: str) -> str:
    return f"ulimit:{limit.replace(' ', '_')}"
