"""The first process of every box: it runs the harness's scripts, and ends them all when the harness hangs up.

It reads one line of JSON, its settings, and answers with a newline. From then on its standard input and
output carry a tunnel, with a stream and a thread for each request, so that no script waits for another.

In a sandbox or a container it is process 1. No signal from inside reaches it, and when it exits the kernel
ends every other process. Of the package, a box holds only this file and the two that it imports.
"""

import ctypes
import errno
import json
import os
import re
import resource
import select
import signal
import socket
import sys
import termios
import threading
import time
import warnings  # os.execvpe imports it too, by when our user may be unable to read it.
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from pytest_diagbench.backends import landlock, reaper
from pytest_diagbench.backends.tunnel import CHUNK_BYTES, Message, Tunnel, TunnelStream, splice

# The script comes on descriptor 3, so that no process list shows it.
_READ_SCRIPT = "IFS= read -r -d '' __script <&3; exec 3<&-; eval \"$__script\""
_REMOVE_ROOT = 'rm -rf "$DB_ROOT" || { chmod -R u+rwX "$DB_ROOT"; rm -rf "$DB_ROOT"; }'
_PR_SET_DUMPABLE = 4
_PF_EXITING = 4
_CHECK_SECONDS = 0.2
_ENDING_SECONDS = 2.0
_USAGE = re.compile(rb"^(Threads|RssAnon|RssShmem):\s+(\d+)", re.MULTILINE)
_LIBC = ctypes.CDLL(None, use_errno=True)


class _Limiter:
    """Bounds a sandbox's processes and memory without cgroups, which an ordinary user can't make."""

    def __init__(self, tasks: int, memory: int, hard: bool) -> None:
        """`hard` says that the kernel counts this box's tasks apart from all others, and so can cap them."""
        self._tasks, self._memory = tasks, memory
        self.cap = tasks + tasks // 8 if hard else None
        self.has_killed = False
        self._due = time.monotonic() + _CHECK_SECONDS

    def enforce(self) -> None:
        """Kill every process if there are too many, or the largest if they take too much memory."""
        if time.monotonic() < self._due:
            return
        tasks, private, shared = 0, {}, {}
        for pid in map(int, filter(str.isdecimal, os.listdir("/proc"))):  # noqa: PTH208
            with suppress(OSError):
                found = dict(_USAGE.findall(Path(f"/proc/{pid}/status").read_bytes()))
                tasks += int(found.get(b"Threads", 0))
                private[pid], shared[pid] = (
                    1024 * int(found.get(key, 0)) for key in (b"RssAnon", b"RssShmem")
                )
        with suppress(ProcessLookupError):
            if tasks > self._tasks:
                self.has_killed = True
                os.kill(-1, signal.SIGKILL)  # All at once, or the rest would fork into the room that is made.
            # A server's processes all map the same shared memory, so it counts once.
            elif sum(private.values()) + max(shared.values()) > self._memory:
                self.has_killed = True
                os.kill(max(private.keys() - {1}, key=lambda pid: private[pid] + shared[pid]), signal.SIGKILL)
        self._due = time.monotonic() + _CHECK_SECONDS


class _Scripts:
    """Starts scripts for any thread, and reaps them and all orphans in the main one."""

    def __init__(self, prelude: str, limiter: _Limiter | None) -> None:
        self._bash = ["bash", "-c", prelude + _READ_SCRIPT]
        self._limiter = limiter
        self.ruleset: int | None = None
        """Landlock's rules for the scripts that start from now on."""
        self._lock = threading.Lock()
        self._awaited: dict[int, int] = {}
        self._killed: set[str] = set()
        self._wakeup, alarm = os.pipe()
        os.set_blocking(alarm, False)
        signal.set_wakeup_fd(alarm, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    def reap_until(self, hang_up: int) -> None:
        """Report statuses and enforce the limits until `hang_up` is readable. No script starts afterwards."""
        seconds = _CHECK_SECONDS if self._limiter else None
        while hang_up not in (ready := select.select([hang_up, self._wakeup], [], [], seconds)[0]):
            if ready:
                os.read(self._wakeup, 4096)
            with self._lock:
                self._reap()
            if self._limiter:
                self._limiter.enforce()
        self._lock.acquire()

    def killed(self) -> list[str] | None:
        """Return the programs among our children that SIGKILL has ended, unless the limiter has sent any."""
        with self._lock:
            self._reap()
            return None if self._limiter and self._limiter.has_killed else sorted(self._killed)

    def _reap(self) -> None:
        with suppress(ChildProcessError):
            while ended := os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                pid, is_signal = ended.si_pid, ended.si_code != os.CLD_EXITED
                if is_signal and ended.si_status == signal.SIGKILL:
                    with suppress(psutil.Error):  # It has a name only until it is reaped.
                        self._killed.add(psutil.Process(pid).name())
                os.waitpid(pid, 0)
                if pid in self._awaited:
                    os.write(self._awaited.pop(pid), bytes([ended.si_status + 128 * is_signal]))

    @contextmanager
    def start(self, script: str, env: dict[str, str], files: list[int]) -> Iterator[tuple[int, int]]:
        """Start a script. Yield its process id, and a pipe on which its status will come as one byte."""
        with ExitStack() as stack:
            status, report = (_closing(stack, end) for end in os.pipe())
            text = _closing(stack, _memory_file())
            os.pwrite(text, script.replace("\0", "").encode(errors="replace"), 0)
            with self._lock:
                most_tasks = self._limiter.cap if self._limiter else None
                pid = _spawn(self._bash, env, [*files, text], most_tasks, self.ruleset)
                self._awaited[pid] = report
            try:
                yield pid, status
            finally:
                with self._lock:
                    self._awaited.pop(pid, None)


class _Requests:
    """A method for each kind of request. What it returns is the stream's result."""

    def __init__(self, scripts: _Scripts) -> None:
        self._scripts = scripts

    def accept(self, stream: TunnelStream, request: Message) -> None:
        """Answer a request. One that can't be served gets the result `failure`."""

        def answer() -> None:
            try:
                stream.finish(getattr(self, request["kind"])(stream, **request["arguments"]))
            except Exception as error:  # Whatever it is, the harness is waiting.
                stream.finish({"failure": str(error)})

        # A container's limit on processes counts threads, and these are answered even at that limit.
        if request["kind"] in ("killed", "probe", "processes", "threads"):
            answer()
            return
        try:
            _in_background(answer)
        except RuntimeError as error:
            stream.finish({"failure": str(error)})

    def processes(self, stream: TunnelStream) -> Message:
        """List the id, parent, session and CPU time of each live process that scripts have started."""
        found = []
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error, OSError), child.oneshot():
                if child.status() != psutil.STATUS_ZOMBIE:
                    found.append((child.pid, child.ppid(), os.getsid(child.pid), sum(child.cpu_times()[:4])))
        return {"processes": found}

    def threads(self, stream: TunnelStream) -> Message:
        """List each thread of those processes: id, session, program, argument, if runnable, and CPU time."""
        found = []
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error, OSError), child.oneshot():
                if (status := child.status()) != psutil.STATUS_ZOMBIE:
                    is_runnable = status in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
                    about = (
                        os.getsid(child.pid),
                        child.name(),
                        "".join(child.cmdline()[1:2])[:40],
                        is_runnable,
                    )
                    found += [(one.id, *about, one.user_time + one.system_time) for one in child.threads()]
        return {"threads": found}

    def killed(self, stream: TunnelStream) -> Message:
        """List the programs of the daemons that SIGKILL has ended."""
        # A client learns of a server's end before its parent does.
        deadline = time.monotonic() + _ENDING_SECONDS
        while any(map(_is_ending, psutil.Process().children(recursive=True))) and time.monotonic() < deadline:
            time.sleep(0.005)
        return {"programs": self._scripts.killed()}

    def confine(self, stream: TunnelStream, own: str, programs: list[str]) -> Message:
        """Keep later scripts to the folder `own`, apart from reading the system and `programs`."""
        self._scripts.ruleset = landlock.make_ruleset(own, programs)
        return {}

    def probe(self, stream: TunnelStream, path: str) -> Message:
        """Say whether a server has this socket. One of the wrong type finds out without taking a session."""
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as probe:
            return {"listening": probe.connect_ex(path) == errno.EPROTOTYPE}

    def connect(self, stream: TunnelStream, path: str) -> Message:
        """Join the stream to a Unix socket."""
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(path)
            splice(connection, stream)
        return {}

    def run(
        self,
        stream: TunnelStream,
        script: str,
        env: dict[str, str],
        timeout: float | None,
        has_input: bool,
        errors_apart: bool,
    ) -> Message:
        """Run a script with the stream as its input and output. `errors_apart` puts stderr in the result."""
        with ExitStack() as stack:
            with ExitStack() as theirs:
                reader, stdout = os.pipe()
                _closing(stack, reader)
                _closing(theirs, stdout)
                stderr = _closing(stack, _memory_file()) if errors_apart else stdout
                if has_input:
                    stdin, feed = (_closing(theirs, end) for end in os.pipe())
                    _in_background(_feed, stream, os.dup(feed))
                else:
                    stdin = _closing(theirs, os.open(os.devnull, os.O_RDONLY))
                pid, status = stack.enter_context(self._scripts.start(script, env, [stdin, stdout, stderr]))
            code = _follow(stream, reader, status, timeout)
            if code is None:
                with suppress(ProcessLookupError):
                    os.killpg(pid, signal.SIGKILL)
            # A process left in the background may go on writing, and must not get SIGPIPE.
            with suppress(RuntimeError):
                _in_background(_discard, os.dup(reader))
            errors = os.pread(stderr, CHUNK_BYTES, 0) if errors_apart else b""
        return {"status": code, "errors": errors.decode(errors="replace")}

    def run_on_terminal(
        self, stream: TunnelStream, script: str, env: dict[str, str], size: tuple[int, int]
    ) -> Message:
        """Run a script on a new terminal of `size` rows and columns, with the stream as keys and screen."""
        with ExitStack() as stack:
            ours, theirs = (_closing(stack, end) for end in os.openpty())
            termios.tcsetwinsize(theirs, size)
            _in_background(_feed, stream, os.dup(ours))
            # Opening the terminal by name makes it the session's own, so that Ctrl-C works.
            script = f"exec <>{os.ttyname(theirs)}; {script}"
            _, status = stack.enter_context(self._scripts.start(script, env, [theirs] * 3))
            return {"status": _follow(stream, ours, status, None), "errors": ""}


def _is_ending(process: psutil.Process) -> bool:
    """Return whether one of a server's processes has begun to exit, and is not yet reaped."""
    with suppress(OSError):
        name, _, fields = Path(f"/proc/{process.pid}/stat").read_bytes().rpartition(b") ")
        return name.endswith((b"(postgres", b"(mysqld")) and bool(int(fields.split()[6]) & _PF_EXITING)
    return False


def _spawn(
    command: list[str],
    env: dict[str, str],
    files: list[int],
    most_tasks: int | None = None,
    ruleset: int | None = None,
) -> int:
    """Start a program in a session of its own, with `files` as its only descriptors."""
    if pid := os.fork():
        return pid
    try:
        os.setsid()
        if most_tasks:
            with suppress(ValueError):  # The host's own limit is lower.
                resource.setrlimit(resource.RLIMIT_NPROC, (most_tasks, most_tasks))
        for number, file in enumerate(files):
            os.dup2(file, number)
            os.set_inheritable(number, True)
        # Up to the last that is open: conda-forge's Python tries each number, which is slow under seccomp.
        last = max(map(int, os.listdir("/proc/self/fd")))  # noqa: PTH208
        if ruleset is not None:
            landlock.restrict(ruleset)
        os.closerange(len(files), last + 1)
        for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(ignored_by_python, signal.SIG_DFL)
        os.execvpe(command[0], command, env)
    except OSError as error:
        os.write(2, f"can't start {command[0]}: {error}".encode())
    finally:
        os._exit(126)


def _follow(stream: TunnelStream, output: int, status: int, timeout: float | None) -> int | None:
    """Pass on a script's output until it ends or runs out of time, and return its status."""
    started = time.monotonic()
    poller = select.poll()
    poller.register(output, select.POLLIN)
    poller.register(status, select.POLLIN)
    while True:
        left = None if timeout is None else max(started + timeout - time.monotonic(), 0)
        ready = dict(poller.poll(None if left is None else 1000 * left))
        if status in ready:
            ready.update(poller.poll(0))  # It may have written once more between the two looks.
        if output in ready:
            if chunk := os.read(output, 1 << 20):
                with suppress(BrokenPipeError):
                    stream.sendall(chunk)
            else:
                poller.unregister(output)
        if status in ready:
            return os.read(status, 1)[0]
        if left == 0:
            return None


def _feed(stream: TunnelStream, target: int) -> None:
    with suppress(OSError), os.fdopen(target, "wb") as file:
        for chunk in stream:
            file.write(chunk)
            file.flush()


def _discard(reader: int) -> None:
    while os.read(reader, CHUNK_BYTES):
        pass
    os.close(reader)


def _memory_file() -> int:
    """Open a file that a full disk doesn't refuse. conda-forge's Python has no os.memfd_create."""
    if (file := int(_LIBC.memfd_create(b"", 0))) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return file


def _closing(stack: ExitStack, file: int) -> int:
    stack.callback(os.close, file)
    return file


def _in_background(work: Callable[..., object], *arguments: object) -> None:
    threading.Thread(target=work, args=arguments, daemon=True).start()


def _prepare(root: Path, folders: list[str], user: int | None) -> None:
    if user is not None:
        for mounted in (*root.iterdir(), root):
            os.chown(mounted, user, user)
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
    # Scripts run as our user, and must not reach the tunnel through /proc.
    _LIBC.prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)
    reaper.adopt_orphans()
    for folder in folders:
        (root / folder).mkdir(mode=0o700, exist_ok=True)
    os.chdir(root / "home")


def _serve(settings: dict[str, Any]) -> None:
    # Only the first process of a sandbox: anywhere else, the processes that it would end are the host's.
    limiter = _Limiter(**settings["bounds"]) if settings["bounds"] and os.getpid() == 1 else None
    scripts = _Scripts(settings["prelude"], limiter)
    hang_up, alarm = os.pipe()

    def write(data: bytes) -> None:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()

    def read_requests() -> None:
        with os.fdopen(alarm), suppress(ConnectionError):
            Tunnel(sys.stdin.buffer.read, write).serve(_Requests(scripts).accept)

    _in_background(read_requests)
    if settings["send_run_folder"]:
        with socket.socket(fileno=os.dup(sys.stdout.fileno())) as channel:
            socket.send_fds(channel, [b"\n"], [os.open(Path(settings["root"], "run"), os.O_RDONLY)])
    else:
        write(b"\n")
    scripts.reap_until(hang_up)


def _clean_up(halt: str, env: dict[str, str]) -> None:
    """Do what the kernel does for a sandbox: end our processes, and free shared memory and files."""

    def run_quietly(script: str) -> None:
        with suppress(OSError):
            os.waitpid(_spawn(["bash", "-c", script], env, [os.open(os.devnull, os.O_RDWR)] * 3), 0)

    run_quietly(halt)
    reaper.end_descendants()
    run_quietly(_REMOVE_ROOT)


def main() -> None:
    """Set the box up, and serve it until the harness hangs up."""
    # Python warns of a fork beside threads, but the child only sets itself up and executes.
    warnings.simplefilter("ignore", DeprecationWarning)
    settings = json.loads(sys.stdin.buffer.readline())
    try:
        _prepare(Path(settings["root"]), settings["folders"], settings["user"])
    except OSError as error:
        sys.exit(str(error))
    try:
        _serve(settings)
    finally:
        if os.getpid() != 1:
            _clean_up(settings["halt"], settings["env"])
    os._exit(0)  # Without waiting for the threads that hold the standard streams.


if __name__ == "__main__":
    main()
