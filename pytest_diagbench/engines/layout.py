"""Where things are beside a server, as its own shell sees them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Layout:
    """The folders of one server, and the programs that its shell finds."""

    root: str
    """Holds `data`, `log`, `run` (socket and process id), `etc`, `bin`, `tmp` and `home`."""
    path: tuple[str, ...]
    """The folders with programs. The engine's own comes first."""
    private_network: bool
    """Whether the server may listen on its usual TCP port without meeting anyone else's."""

    FOLDERS = ("data", "log", "run", "etc", "bin", "tmp", "home")
    LIMITS = "etc/limits"
    """The `ulimit` commands that start-server runs first."""

    REPLICA = "replica"

    @property
    def replica(self) -> "Layout":
        """The layout of a replica: the same folders below this root, reached only by its socket."""
        return Layout(f"{self.root}/{self.REPLICA}", self.path, private_network=False)

    def environment(self) -> dict[str, str]:
        """Return the variables of every script that runs beside the server."""
        return {
            "PATH": ":".join([f"{self.root}/bin", *self.path]),
            "HOME": f"{self.root}/home",
            "TMPDIR": f"{self.root}/tmp",
            "DB_ROOT": self.root,
            "DB_PROGRAMS": self.path[0],
            "LANG": "C.UTF-8",
            "TZ": "UTC",
        }
