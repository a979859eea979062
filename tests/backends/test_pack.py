"""Packages for an image, which are packed without being unpacked on this host."""

import hashlib
import io
import json
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from pytest_diagbench.backends import install
from pytest_diagbench.backends.install import Target, pack
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.progress import silent

BUILT_IN = b"/build/placeholder_placeholder"
FILES = {
    "share/E/Eterm": b"upper",
    "share/e/eterm": b"lower",
    "share/e/ETERM": b"all upper",
    "bin/tool": b"exec " + BUILT_IN + b"/lib/helper",
    "lib/helper": b"\x7fELF\0-L" + BUILT_IN + b"/a:" + BUILT_IN + b"/b\0next",
}
MODES = {"bin/tool": "text", "lib/helper": "binary"}
LINK = "share/e/Eterm"


@pytest.fixture
def channel(tmp_path, monkeypatch):
    """Publishes one package for Arm on a loopback channel, with the given changes to its record."""

    def publish(**changes):
        record = {"name": "twins", "version": "1", "build": "0", "build_number": 0, "depends": []}
        paths = [{"_path": name, "path_type": "hardlink"} for name in FILES]
        for path in paths:
            if mode := MODES.get(path["_path"]):
                path |= {"file_mode": mode, "prefix_placeholder": BUILT_IN.decode()}
        paths.append({"_path": LINK, "path_type": "softlink"})
        info = {"info/index.json": record, "info/paths.json": {"paths": paths, "paths_version": 1}}
        package = tmp_path / "channel/linux-aarch64/twins-1-0.tar.bz2"
        package.parent.mkdir(parents=True)
        with tarfile.open(package, "w:bz2") as archive:
            for name, content in (
                {key: json.dumps(one).encode() for key, one in info.items()} | FILES
            ).items():
                entry = tarfile.TarInfo(name)
                entry.size = len(content)
                archive.addfile(entry, io.BytesIO(content))
            entry = tarfile.TarInfo(LINK)
            entry.type, entry.linkname = tarfile.SYMTYPE, "../E/Eterm"
            archive.addfile(entry)
        record |= {"sha256": hashlib.sha256(package.read_bytes()).hexdigest(), **changes}
        for subdir, packages in (("linux-aarch64", {package.name: record}), ("noarch", {})):
            (folder := tmp_path / "channel" / subdir).mkdir(exist_ok=True)
            index = {"info": {"subdir": subdir}, "packages": packages}
            (folder / "repodata.json").write_text(json.dumps(index))

    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(install, "CHANNEL", f"http://127.0.0.1:{server.server_port}/channel")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield publish
        server.shutdown()


def packed(tmp_path, progress=silent):
    return pack(Cache(tmp_path / "cache"), "twins", ["twins"], progress, Target("linux-aarch64", "/opt/x"))


def test_names_that_differ_only_in_case_stay_apart_and_never_meet_the_hosts_disk(channel, tmp_path):
    channel()
    with tarfile.open(packed(tmp_path)) as archive:
        found = {entry.name: archive.extractfile(entry).read() for entry in archive if entry.isreg()}
        modes = {entry.name: entry.mode for entry in archive}
        assert archive.getmember(LINK).linkname == "../E/Eterm"
    padding = b"\0" * 2 * (len(BUILT_IN) - len("/opt/x"))
    assert found == FILES | {
        "bin/tool": b"exec /opt/x/lib/helper",
        "lib/helper": b"\x7fELF\0-L/opt/x/a:/opt/x/b" + padding + b"\0next",
    }
    assert {modes[name] for name in ("bin/tool", "lib/helper", "share", "share/E", "share/e")} == {0o755}
    assert modes["share/e/eterm"] == 0o644
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.name.lower() == "eterm"]
    packed(tmp_path, pytest.fail)  # It is fetched once.


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"sha256": "0" * 64}, "doesn't match its checksum"),
        ({"noarch": "python"}, "is a noarch Python package"),
    ],
)
def test_a_package_that_cannot_be_packed_is_named_and_leaves_nothing(channel, tmp_path, changes, cause):
    channel(**changes)
    with pytest.raises(HarnessError, match=f"twins-1-0.tar.bz2 {cause}"):
        packed(tmp_path)
    assert not list(tmp_path.glob("cache/downloads/*.tar"))
