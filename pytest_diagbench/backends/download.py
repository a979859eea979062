"""Solves and downloads conda packages, and links them into a folder or packs them into a tar file.

It is a script, since the solver keeps over 100 MB until it exits.
It reads one line of JSON, prints its progress, and ends when its input does: with the process that asked.
"""

import asyncio
import hashlib
import io
import json
import os
import re
import sys
import tarfile
import tempfile
import threading
from pathlib import Path, PurePosixPath
from typing import Any

import rattler
from rattler.package_streaming import PackageArchive, download_to_path

_TARGET_SYSTEM = {"__unix": "0", "__linux": "4.18", "__glibc": "2.28"}
_PROGRAM_FOLDERS = ("bin/", "sbin/", "libexec/")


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
    downloads = _Downloads(sum(record.size or 0 for record in records))
    if order["packed"]:
        await _pack(records, Path(order["prefix"]), target["prefix"], downloads)
        return
    await rattler.install(
        records,
        order["prefix"],
        cache_dir=order["downloads"],
        platform=subdir,
        alternative_target_prefix=target["prefix"] if target else None,
        show_progress=False,
        execute_link_scripts=False,
        reporter=downloads,  # type: ignore[arg-type]
    )


async def _pack(
    records: list[rattler.RepoDataRecord], path: Path, prefix: str, downloads: _Downloads
) -> None:
    """Write the files that installing `records` at `prefix` would make to the tar file `path`."""
    client = rattler.Client.default_client()
    with tarfile.open(path, "w") as archive:
        for record in records:
            if record.noarch.python:
                raise ValueError(f"{record.file_name} is a noarch Python package, which can't be packed")
            with tempfile.TemporaryDirectory(prefix="diagbench-") as folder:
                package = Path(folder, record.file_name)
                await download_to_path(client, record.url, package)
                with package.open("rb") as file:
                    if hashlib.file_digest(file, "sha256").digest() != record.sha256:
                        raise ValueError(f"{record.file_name} doesn't match its checksum")
                downloads.on_download_progress(downloads.on_download_start(0), record.size or 0, None)
                await _add_package(archive, await PackageArchive.from_path(package), prefix)


async def _add_package(archive: tarfile.TarFile, package: PackageArchive, prefix: str) -> None:
    listed = {path.relative_path.as_posix(): path for path in (await package.paths_json()).paths}
    # Stated, so that no engine's umask decides who may enter them.
    for folder in sorted({str(parent) for name in listed for parent in PurePosixPath(name).parents} - {"."}):
        entry = tarfile.TarInfo(folder)
        entry.type, entry.mode = tarfile.DIRTYPE, 0o755
        archive.addfile(entry)
    async for member in package.stream():
        if member.name not in listed:
            continue
        entry, content = tarfile.TarInfo(member.name), b""
        entry.mode = 0o755
        if member.is_link:
            entry.type = tarfile.SYMTYPE if member.is_symlink else tarfile.LNKTYPE
            entry.linkname = member.link_target or ""
        elif member.is_file:
            content = await member.read()
            if built_in := listed[member.name].prefix_placeholder:
                content = _relocated(content, built_in.placeholder, prefix, built_in.file_mode.binary)
            # py-rattler doesn't tell a member's mode.
            if not (content.startswith((b"\x7fELF", b"#!")) or member.name.startswith(_PROGRAM_FOLDERS)):
                entry.mode = 0o644
            entry.size = len(content)
        else:
            entry.type = tarfile.DIRTYPE
        archive.addfile(entry, io.BytesIO(content))


def _relocated(content: bytes, placeholder: str, prefix: str, is_binary: bool) -> bytes:
    """Put `prefix` in place of the folder that a file was built in. A binary's strings keep their length."""
    old, new = placeholder.encode(), prefix.encode()
    if not is_binary:
        return content.replace(old, new)
    strings = re.escape(old) + rb"[^\0]*"
    return re.sub(strings, lambda found: found[0].replace(old, new).ljust(len(found[0]), b"\0"), content)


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
