"""A throwaway sshd on loopback, from conda-forge, that admits one new key for the current user."""

import getpass
import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from pytest_diagbench.backends.install import install
from pytest_diagbench.backends.local.backend import install_tools
from pytest_diagbench.progress import silent
from tests.conftest import CACHE
from tests.support.commands import run

SERVER = """
ListenAddress 127.0.0.1:{port}
HostKey {folder}/host
AuthorizedKeysFile {folder}/user.pub
AuthenticationMethods publickey
StrictModes no
PermitUserRC no
PidFile none
"""
CLIENT = """
Host worker
  HostName 127.0.0.1
  Port {port}
  User {user}
  IdentityFile {folder}/user
  IdentitiesOnly yes
  IdentityAgent none
  UserKnownHostsFile {folder}/known_hosts
  BatchMode yes
"""


def _with_sshds_account(folder):
    """Under root, sshd needs an account and an empty folder of its own. Only it sees the ones made here."""
    if os.geteuid() != 0:
        return []
    accounts = Path("/etc/passwd").read_text() + "sshd:x:65533:65533::/var/empty:/usr/sbin/nologin\n"
    (folder / "passwd").write_text(accounts)
    bubblewrap = install_tools(CACHE, silent) / "bin" / "bwrap"
    view = ["--dev-bind", "/", "/", "--ro-bind", folder / "passwd", "/etc/passwd", "--tmpfs", "/var"]
    for kept in Path("/var").iterdir():
        view += ["--bind", kept, kept] if kept.is_dir() and kept.name != "empty" else []
    return [bubblewrap, "--die-with-parent", *view, "--perms", "0755", "--dir", "/var/empty"]


@contextmanager
def loopback_sshd(folder):
    """The client's configuration file, in which the server is `worker`."""
    if not shutil.which("ssh"):
        pytest.skip("there is no ssh client")
    programs = install(CACHE, "openssh", ("openssh",), silent) / "bin"
    for key in ("host", "user"):
        run(programs / "ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "known_hosts").write_text(f"[127.0.0.1]:{port} {(folder / 'host.pub').read_text()}")
    for name, text in {"server": SERVER, "client": CLIENT}.items():
        (folder / name).write_text(text.format(port=port, folder=folder, user=getpass.getuser()))
    command = [*_with_sshds_account(folder), programs / "sshd", "-D", "-e", "-f", folder / "server"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            if "listening" not in (line := server.stderr.readline()):
                pytest.skip(f"sshd can't start here: {line.strip()}")
            yield folder / "client"
        finally:
            server.terminate()
