"""The one loader of set-ups, datasets and dumps. It streams a script through the engine's own client."""

import copy
import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import yaml

from pytest_diagbench.backends.protocol import Backend, Completed
from pytest_diagbench.cases.builds import Build, builds_of
from pytest_diagbench.cases.case import Source
from pytest_diagbench.cases.dumps.dump import Dump, pieces_of
from pytest_diagbench.cases.dumps.opening import CHUNK_BYTES, unpacked_chunks
from pytest_diagbench.cases.dumps.splitting import Piece
from pytest_diagbench.engines import get_engine
from pytest_diagbench.engines.dumps import ClientError, DumpAdapter, LoadTerms
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.errors import CaseError, DiagbenchError
from pytest_diagbench.progress import Progress
from pytest_diagbench.servers.server import LOAD_SECONDS, Server


@dataclass(frozen=True)
class Loaded:
    """What a load has shown."""

    database: str
    """The one that a case runs in. It is empty if there are several to choose from."""
    choices: tuple[str, ...] = ()
    """The databases that have tables."""
    sandbox_need: str = ""
    """The first place that uses a shell or files, and how."""


class DumpLoader:
    """Loads scripts into one server. `scratch` is a folder on a disk, for the SQL of an archive."""

    def __init__(self, server: Server, backend: Backend, scratch: Path, progress: Progress) -> None:
        self._server, self._backend, self._scratch, self._progress = server, backend, scratch, progress
        self._restored: dict[Path, IO[bytes]] = {}
        self._files = ExitStack()

    def load(self, script: Source, terms: LoadTerms) -> Loaded:
        """Run a script, and make ready the database that the case will run in.

        Raises `CaseError` with the file and the line of what fails, and `Unsupported` with those of what
        needs a sandbox that the backend lacks.
        """
        server, engine = self._server, self._server.engine
        # No connection of ours stays open, since the script may drop or copy this database.
        with server.database(engine.database) as query:
            fresh = engine.dumps(terms, engine.build, engine.database, query)
        adapter = copy.deepcopy(fresh)
        adapter.is_dump = isinstance(script, Dump)
        failures: list[DiagbenchError] = []
        with self._files:
            self._files.callback(self._restored.clear)
            stream = _until_failure(self._input(script, adapter), failures)
            done = server.box.run(adapter.client_script, server.environment, LOAD_SECONDS, stream)
            if done.status != 0:
                raise CaseError(self._describe(script, fresh, done))
        if failures:
            raise failures[0]
        for notice in adapter.notices:
            self._progress(f"{script.origin}: {notice}")
        return self._finish(script, adapter)

    def _input(self, script: Source, adapter: DumpAdapter) -> Iterator[bytes]:
        yield adapter.opening()
        yield from map(adapter.adapt, pieces_of(script, self._server.engine.name, self._restore))
        yield adapter.closing()

    def _finish(self, script: Source, adapter: DumpAdapter) -> Loaded:
        server, start = self._server, self._server.engine.database
        with server.database(adapter.fixed_database) as query:
            names = [str(name) for (name,) in query(adapter.databases_sql).rows]
        filled = []
        for name in names:
            with server.database(name) as query:
                filled += [name] if query(adapter.tables_sql).rows else []
        chosen = adapter.terms.chosen
        if chosen not in names:
            chosen = start if start in filled or not filled else filled[0] if len(filled) == 1 else ""
        if chosen and chosen not in names:
            raise CaseError(
                f"{script.origin}: it drops the database {chosen}, and makes no tables in another"
            )
        for name in sorted({*filled, chosen} - {""}):
            with server.database(name) as query:
                sql = adapter.finishing_sql(query, name, name == chosen)
            if sql:
                server.load(Source(f"{script.origin} (afterwards)", sql), database=name)
        return Loaded(chosen, tuple(filled), adapter.sandbox_need)

    def _restore(self, archive: Path) -> Iterator[bytes]:
        """Yield an archive's SQL. If it is too new for the server's own `pg_restore`, the newest reads it."""
        if archive not in self._restored:
            target = self._files.enter_context(tempfile.TemporaryFile(dir=self._scratch))  # noqa: SIM115
            form = "custom" if next(unpacked_chunks(archive)).startswith(b"PGDMP") else "tar"
            command, box = f"pg_restore --format {form} --file -", self._server.box
            done = box.convert(command, unpacked_chunks(archive), target)
            if "unsupported version" in done.output:
                newest = get_engine("postgres", None, builds_of("postgres")[-1])
                with closing(self._backend.open(newest)) as box:
                    done = box.convert(command, unpacked_chunks(archive), target)
            if done.status != 0:
                raise CaseError(f"{archive}: {done.output.strip()[-2000:]}")
            target.flush()
            self._restored[archive] = target
        file, position = self._restored[archive], 0
        while chunk := os.pread(file.fileno(), CHUNK_BYTES, position):
            position += len(chunk)
            yield chunk

    def _describe(self, script: Source, adapter: DumpAdapter, done: Completed) -> str:
        """Return the client's error behind its place in the user's files, which a second reading finds."""
        engine = self._server.engine
        if (error := adapter.error_in(done.output)) is None:
            return self._server.describe_error(script, done)
        pieces = pieces_of(script, engine.name, self._restore)
        piece, origin, line = _locate(error, pieces, adapter) or (None, script.origin, 1)
        statement = piece.text.decode(errors="replace") if piece and piece.kind == "statement" else ""
        message = error.message.strip()[:2000]
        return f"{origin}:{line}: {message}\n{_remedy(engine, adapter, statement, message)}".strip()


def _until_failure(parts: Iterable[bytes], failures: list[DiagbenchError]) -> Iterator[bytes]:
    """Yield `parts` joined into chunks. An error ends them, and waits: the client may meet one first."""
    chunk = bytearray()
    try:
        for part in parts:
            chunk += part
            if len(chunk) >= CHUNK_BYTES:
                yield bytes(chunk)
                chunk.clear()
    except DiagbenchError as error:
        failures.append(error)
    yield bytes(chunk)


def _locate(
    error: ClientError, pieces: Iterable[Piece], adapter: DumpAdapter
) -> tuple[Piece, str, int] | None:
    """Return the statement that a client failed at, with the file and the line of the mistake."""
    line, last, rows = 1 + adapter.opening().count(b"\n"), None, None
    for piece in pieces:
        if not (sent := adapter.adapt(piece)):
            continue
        if piece.kind != "rows":
            last, rows = piece, None
        rows = rows or (piece if piece.kind == "rows" else None)
        line += sent.count(b"\n")
        if line <= error.line or last is None or (error.row and not rows and not sent.endswith(b"\n")):
            continue
        if rows and error.row:
            return last, rows.origin, rows.line + error.row
        if last.kind == "inserts":
            return last, last.origin, last.line + max(0, error.line - (line - last.text.count(b"\n")))
        excerpt = error.excerpt.strip().encode()
        before = last.text.partition(excerpt)[0] if excerpt and excerpt in last.text else b""
        return last, last.origin, last.line + before.count(b"\n")
    return (last, last.origin, last.line) if last else None


def _remedy(engine: Engine, adapter: DumpAdapter, statement: str, message: str) -> str:
    """Return advice on the server that a failed statement needs, if this one may not be it."""
    product = engine.title.rpartition(" ")[0]

    def advice(versions: str) -> str:
        builds = [build for build in builds_of(engine.name) if build.fits([versions])]
        if not builds:
            return f"Give a build of your own with --diag-server={engine.name}@PREFIX."
        nearest = builds[0] if builds[0].number > engine.build.number else builds[-1]
        return f'Put `versions: "{versions}"` in case.yaml, or run with --diag-server={nearest.name}.'

    known = yaml.safe_load(adapter.remedies)
    for versions, patterns in known["versions"].items():
        is_shown = re.search("|".join(patterns), f"{statement}\n{message}", re.IGNORECASE | re.MULTILINE)
        if is_shown and not engine.build.fits([versions]):
            needed = re.sub(r"^>=(.*)", r"\1 or later", versions).replace("<", "before ")
            return f"This needs {product} {needed}, and the server is {engine.title}. {advice(versions)}"
    for pattern, words in known["advice"].items():
        if found := re.search(pattern, message):
            return found.expand(words)
    source = Build(engine.name, adapter.dumped_from or "0.0")
    if source.number > engine.build.number and source.version != engine.build.version:
        return (
            f"The dump is of {product} {source.version}, which it may need, "
            f"and the server is {engine.title}. {advice(f'>={source.version}')}"
        )
    return ""
