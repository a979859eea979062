"""Solves, downloads and links conda packages. A script, since the solver keeps over 100 MB until it exits.

It reads one line of JSON, prints its progress, and ends when its input does: with the process that asked.
"""

import asyncio
import json
import os
import sys
import threading
from typing import Any

import rattler

_TARGET_SYSTEM = {"__unix": "0", "__linux": "4.18", "__glibc": "2.28"}


class _Downloads:
    """Reports each further quarter of the bytes, through py-rattler's reporter protocol."""

    def __init__(self, total: int) -> None:
        self._total = max(total, 1)
        self._received: list[int] = []
        self._quarter = 0

    def __getattr__(self, event: str) -> object:
        return lambda *arguments: 0

    def on_download_start(self, cache_entry: int) -> int:
        self._received.append(0)
        return len(self._received) - 1

    def on_download_progress(self, download: int, received: int, total: int | None) -> None:
        self._received[download] = received
        if (quarter := 4 * sum(self._received) // self._total) > self._quarter:
            self._quarter = quarter
            os.write(
                1, f"downloaded {sum(self._received) / 1e6:.0f} of {self._total / 1e6:.0f} MB\n".encode()
            )


async def _fetch(order: dict[str, Any]) -> None:
    target = order["target"]
    foreign = target and target["subdir"]
    subdir = rattler.Subdir(foreign) if foreign else rattler.Subdir.current()
    linux = [
        rattler.GenericVirtualPackage(
            rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
        )
        for name, version in _TARGET_SYSTEM.items()
    ]
    records = await rattler.solve(
        [order["channel"]],
        order["packages"],
        gateway=rattler.Gateway(cache_dir=order["index"]),
        platforms=[subdir, "noarch"],
        virtual_packages=linux if foreign else rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records,
        order["prefix"],
        cache_dir=order["downloads"],
        platform=subdir,
        alternative_target_prefix=target["prefix"] if target else None,
        show_progress=False,
        execute_link_scripts=False,
        reporter=_Downloads(sum(record.size or 0 for record in records)),  # type: ignore[arg-type]
    )


def _end_with_the_caller() -> None:
    os.read(0, 1)
    os._exit(1)


def main() -> None:
    """Install the packages that standard input asks for, and exit."""
    order = json.loads(sys.stdin.readline())
    threading.Thread(target=_end_with_the_caller, daemon=True).start()
    # Without Python's shutdown, during which py-rattler's threads can abort the process.
    try:
        asyncio.run(_fetch(order))
    except Exception as error:  # py-rattler's errors share no base class.
        print(error, file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)


if __name__ == "__main__":
    main()
