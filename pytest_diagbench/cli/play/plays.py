"""The user's plays, each in a private folder through which commands find its host."""

import json
import os
import shutil
import socket
import time
from contextlib import chdir, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import platformdirs

from pytest_diagbench.errors import UsageError

VARIABLE = "DIAGBENCH_PLAY"
FORMAT = 1
_RECORD = "play.json"
_SOCKET = "socket"
_KEPT_SECONDS = 7 * 24 * 3600


@dataclass(frozen=True)
class Play:
    """One play, going or over. Nothing here names a case."""

    folder: Path
    out: Path
    """The run's folder."""
    started_in: Path
    started: float

    @classmethod
    def create(cls, out: Path, play_id: str) -> tuple[Self, socket.socket]:
        """Make a play's folder, and return the socket that its host is to answer on.

        That listens before the play is listed, so a refused connection always means that the host is gone.
        """
        play = cls(_home() / play_id, out, Path.cwd(), time.time())
        listener = socket.socket(socket.AF_UNIX)
        record = {"format": FORMAT, "out": str(out), "in": str(play.started_in), "started": play.started}
        try:
            play.folder.mkdir(mode=0o700, parents=True)
            with chdir(play.folder):  # A socket's path may have only about 100 bytes.
                listener.bind(_SOCKET)
            listener.listen()
            (play.folder / _RECORD).write_text(json.dumps(record))
        except OSError as error:
            listener.close()
            raise UsageError(
                f"can't write to {_home()}: {error.strerror}; set XDG_STATE_HOME to a folder that you can"
            ) from None
        return play, listener

    @property
    def id(self) -> str:
        """What `--play` takes."""
        return self.folder.name

    @property
    def log(self) -> Path:
        """The host's standard error."""
        return self.folder / "log"

    @property
    def ending(self) -> Path:
        """The last status, which is written once the run is stored."""
        return self.folder / "ending.json"

    def connect(self) -> socket.socket | None:
        """Return a connection to the host, or None if that has gone."""
        connection = socket.socket(socket.AF_UNIX)
        try:
            with chdir(self.folder):
                connection.connect(_SOCKET)
        except (ConnectionRefusedError, FileNotFoundError):
            connection.close()
            return None
        return connection

    @property
    def state(self) -> str:
        """`going`, `over`, or `killed` if its host went without storing the run."""
        if self.ending.exists():
            return "over"
        if connection := self.connect():
            connection.close()
            return "going"
        return "killed"

    @property
    def ended(self) -> float:
        """When it last wrote anything, or infinity while it is going."""
        return float("inf") if self.state == "going" else self.folder.stat().st_mtime

    def forget(self) -> None:
        """Remove the play's own folder. Its run stays."""
        shutil.rmtree(self.folder)

    def __str__(self) -> str:
        return f"{self.id}  {self.state:<6}  {self.out}"


def all_plays() -> list[Play]:
    """Return the user's plays, the oldest first."""
    plays = []
    for path in _home().glob(f"*/{_RECORD}"):
        with suppress(FileNotFoundError, ValueError):  # It is being written, or removed.
            record = json.loads(path.read_bytes())
            if record["format"] == FORMAT:
                plays.append(Play(path.parent, Path(record["out"]), Path(record["in"]), record["started"]))
    return sorted(plays, key=lambda play: play.started)


def find_play(name: str | None) -> Play:
    """Return the play with this id or run folder. With no name, it is the one that can only be meant.

    That is the latest one started in this folder, or else anywhere. Plays that went on side by side must be
    named even after one has ended, or its player's next command would land in the other.
    """
    plays = all_plays()
    if name := name or os.environ.get(VARIABLE):
        folder = Path(name).expanduser().resolve()
        if named := [play for play in plays if name == play.id or folder == play.out.resolve()]:
            return named[-1]
        raise UsageError(f"there is no play {name}; `diagbench play list` shows yours")
    if not plays:
        raise UsageError("there is no play; begin one with `diagbench play start CASE`")
    *others, latest = [play for play in plays if play.started_in == Path.cwd()] or plays
    if rivals := [play for play in others if play.ended > latest.started]:
        heading = f"several plays could be meant; name one with -p ID, or set {VARIABLE}:"
        raise UsageError("\n  ".join([heading, *map(str, [*rivals, latest])]))
    return latest


def forget_old_plays() -> None:
    """Forget the plays that have been over for a week."""
    for play in all_plays():
        with suppress(FileNotFoundError):
            if time.time() - play.ending.stat().st_mtime > _KEPT_SECONDS:
                play.forget()


def _home() -> Path:
    return platformdirs.user_state_path("pytest-diagbench").absolute() / "plays"
