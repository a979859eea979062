"""Podman's differences and registry logins, against a socket that answers as an engine's API does."""

import base64
import json
import os
import resource
import socketserver
import tarfile
import tempfile
import threading
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs, urlsplit

import pytest

from pytest_diagbench.backends.docker import ownership
from pytest_diagbench.backends.docker.backend import DockerBackend
from pytest_diagbench.backends.docker.container import Container
from pytest_diagbench.backends.docker.daemon import Daemon
from pytest_diagbench.backends.docker.images import BASE_VARIABLE, Images
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.engines import get_engine
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.progress import silent

LIMITS = dict.fromkeys(("CpuCfsQuota", "MemoryLimit", "PidsLimit"), True)
DOCKER = {"OSType": "linux", "Architecture": "x86_64", "NCPU": 4, **LIMITS}
# On cgroup v2, Podman denies having a CPU quota.
PODMAN = DOCKER | {"Architecture": "arm64", "BuildahVersion": "1.37.0", "CpuCfsQuota": False}
ROOTLESS = {
    "cgroupVersion": "v2",
    "cgroupManager": "systemd",
    "cgroupControllers": ["cpu", "memory", "pids"],
    "security": {"rootless": True},
}


class Api(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        url = urlsplit(self.path)
        route = url.path.split("/", 2)[-1]
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.asked[route] = self.headers, parse_qs(url.query, keep_blank_values=True), body
        answer = self.server.answers.get(route)
        content = json.dumps({"message": "image not known"} if answer is None else answer).encode()
        self.send_response(404 if answer is None else 200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        self.wfile.write(b"%x\r\n%s\r\n0\r\n\r\n" % (len(content), content))

    def do_POST(self):
        self.do_GET()

    def do_DELETE(self):
        self.do_GET()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def engine(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("DOCKER_") or name == BASE_VARIABLE]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    with (
        tempfile.TemporaryDirectory(dir="/tmp") as folder,
        socketserver.ThreadingUnixStreamServer(f"{folder}/api", Api) as server,
    ):
        monkeypatch.setenv("DOCKER_HOST", f"unix://{folder}/api")
        monkeypatch.setattr("testcontainers.core.config.testcontainers_config.tc_properties", {})
        server.daemon_threads, server.asked = True, {}
        server.answers = {
            "version": {"ApiVersion": "1.41"},
            "info": DOCKER,
            "libpod/info": {"host": ROOTLESS},
            "build": {"stream": "STEP 4/9: COPY server /opt/server\n"},
            "containers/json": [],
            "containers/create": {"Id": "c"},
            "containers/c/json": {"Id": "c"},
            "images/image/json": {"Id": "image"},
        }
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def build(engine, tmp_path, monkeypatch):
    """Builds an image of no packages under a config.json, and returns the logins that the engine got."""
    tarfile.open(tmp_path / "empty.tar", "w").close()
    monkeypatch.setattr(Images, "_pack", lambda *arguments: tmp_path / "empty.tar")
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.defpath}")
    helpers = {
        "locked": "echo the keychain is locked; exit 1",
        "garbled": "echo nonsense",
        "sound": """echo '{"Username": "ann", "Secret": "kept"}'""",
    }
    for name, script in helpers.items():
        (tmp_path / f"docker-credential-{name}").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / f"docker-credential-{name}").chmod(0o755)

    def run(config, progress=silent):
        (tmp_path / "config.json").write_text(json.dumps(config))
        Images(Daemon(), Cache(tmp_path), progress).ensure(get_engine("postgres"))
        logins = json.loads(base64.urlsafe_b64decode(engine.asked["build"][0]["X-Registry-Config"]))
        return {
            name: login.get("Password") or login.get("password") for name, login in logins.items() if login
        }

    return run


@pytest.mark.parametrize(("name", "subdir"), [("amd64", "linux-64"), ("arm64", "linux-aarch64")])
def test_podman_is_accepted_by_its_own_names_and_account_of_its_limits(engine, name, subdir):
    engine.answers["info"] = PODMAN | {"Architecture": name}
    assert Daemon().subdir == subdir


@pytest.mark.parametrize(
    ("host", "missing"),
    [
        ({"cgroupControllers": ["memory", "pids"]}, "CPU"),
        ({"cgroupManager": "cgroupfs"}, "CPU or memory or processes"),
        ({"cgroupVersion": "v1"}, "CPU or memory or processes"),
    ],
)
def test_a_rootless_podman_that_would_ignore_limits_is_refused(engine, host, missing):
    engine.answers |= {"info": PODMAN | LIMITS, "libpod/info": {"host": ROOTLESS | host}}
    with pytest.raises(HarnessError, match=f"can't limit {missing}\\."):
        Daemon()


@pytest.mark.parametrize(("facts", "owner"), [(DOCKER, {"uid=1000", "gid=1000"}), (PODMAN, {"U"})])
def test_each_engine_gets_mounts_in_its_own_words_and_no_detach_keys(engine, facts, owner):
    engine.answers["info"] = facts
    with pytest.raises(HarnessError, match="could not start a container"):
        Container(Daemon(), "image", "/srv/db", {"data": 1 << 20})
    mounts = json.loads(engine.asked["containers/create"][2])["HostConfig"]["Tmpfs"]
    for folder in ("/srv/db", "/srv/db/data", "/tmp"):
        assert set(mounts[folder].split(",")) & {"uid=1000", "gid=1000", "U"} == owner
    assert mounts.get("/var/tmp", "").startswith("ro") == (facts is PODMAN)
    assert engine.asked["containers/c/attach"][1]["detachKeys"] == [""]


def test_a_build_on_podman_names_its_base_in_full_and_shows_its_steps(engine, build):
    engine.answers["info"], notices = PODMAN, []
    build({}, notices.append)
    assert json.loads(engine.asked["build"][1]["buildargs"][0])["BASE"].startswith("docker.io/")
    assert notices[-1] == "image step 4/9 : COPY server /opt/server"


def test_a_container_that_podman_only_initialized_is_swept():
    assert ownership.is_abandoned({"Labels": {}, "State": "initialized", "Created": 0}, now=86400)


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    "config",
    [
        {"credsStore": "gone"},
        {"credsStore": "locked", "auths": {"https://index.docker.io/v1/": {}}},
        {"credsStore": "garbled"},
        {"credHelpers": {"registry.example": "gone", "https://index.docker.io/v1/": "locked"}},
    ],
)
def test_a_broken_credential_helper_does_not_stop_a_build(build, config):
    assert build(config) == {}


def test_a_build_gets_the_login_of_its_base_and_no_other(build, monkeypatch):
    monkeypatch.setenv(BASE_VARIABLE, "mirror.example/debian:12")
    written = {"auth": base64.b64encode(b"ann:written").decode()}
    config = {"credsStore": "gone", "auths": {"mirror.example": written, "other.example": written}}
    assert build(config) == {"mirror.example": "written"}
    assert build(config | {"credHelpers": {"mirror.example": "sound"}}) == {"mirror.example": "kept"}


def test_a_base_that_needs_a_login_names_the_broken_helper(engine, build):
    engine.answers["build"] = {"error": "pull access denied"}
    with pytest.raises(HarnessError, match=r"(?s)access denied.*credential-locked: .*is locked.*credsStore"):
        build({"credsStore": "locked"})


def test_a_login_that_cannot_be_read_is_not_taken_for_a_missing_engine(build):
    with pytest.raises(HarnessError, match=r"a login in Docker's config\.json can't be read"):
        build({"auths": {"old.example": {"auth": ""}}})


def test_macos_low_limit_of_open_files_is_raised(engine, tmp_path, monkeypatch):
    raised = []
    monkeypatch.setattr(resource, "setrlimit", lambda kind, limits: raised.append(limits))
    for limits in ((256, resource.RLIM_INFINITY), (256, 512), (4096, 4096)):
        monkeypatch.setattr(resource, "getrlimit", lambda kind, limits=limits: limits)
        DockerBackend(Cache(tmp_path), silent).probe()
    assert raised == [(1024, resource.RLIM_INFINITY), (512, 512)]
