"""The program that is an application's traffic. It talks to the harness in lines of JSON, and ends with it.

The harness sends orders, each of which gets a report. The program asks for what only the harness has: the
server's address, and a look at a session that may be stuck.
"""

import json
import os
import queue
import sys
import threading
import traceback
from typing import Any, NoReturn

from pytest_diagbench.cases.oncall.schema import Application
from pytest_diagbench.cases.schema import APP
from pytest_diagbench.engines import get_engine
from pytest_diagbench.engines.connection import Connection, Endpoint, SqlError
from pytest_diagbench.servers.session import Watcher
from pytest_diagbench.workload.services.journal import RequestJournal
from pytest_diagbench.workload.services.sender import Sender


class _Harness(Watcher):
    def __init__(self, engine: str, database: str) -> None:
        self.engine = get_engine(engine, database)
        self.orders: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        self._answers: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._asking, self._writing = threading.RLock(), threading.Lock()
        threading.Thread(target=self._listen, daemon=True).start()

    def tell(self, message: object) -> None:
        with self._writing:
            print(json.dumps(message), flush=True)

    def connect(self, service: str) -> Connection:
        with self._asking:
            if isinstance(address := self._ask("address"), str):
                raise SqlError("", f"the server is not running: {address}", lost=True)
            session = None
            try:
                connection = self.engine.connector.connect(Endpoint(*address), APP, service)
                session = connection.id
            finally:
                self._ask("connected", service, session)
            return connection

    def waiting_for(self, session: int) -> str | None:
        lock: str | None = self._ask("waiting_for", session)
        return lock

    def cancel(self, session: int) -> None:
        self._ask("cancel", session)

    def _ask(self, *question: object) -> Any:
        with self._asking:
            self.tell({"question": question})
            return self._answers.get()

    def _listen(self) -> None:
        for message in map(json.loads, sys.stdin):
            if "answer" in message:
                self._answers.put(message["answer"])
            else:
                self.orders.put(message)
        os._exit(0)


def main() -> NoReturn:
    """Read the application from the first line, and then carry out orders."""
    threading.excepthook = _die
    terms = json.loads(sys.stdin.readline())
    application = Application.model_validate(terms["application"])
    harness, journal = _Harness(application.engine, terms["database"]), RequestJournal(terms["journal"])
    sender = Sender(application, harness.engine.dialect, harness.connect, harness, journal)
    while True:
        order = harness.orders.get()
        if order["do"]:
            getattr(sender, order["do"])(**order["arguments"])
        harness.tell({"report": sender.report(reset=not order["do"])})


def _die(failure: threading.ExceptHookArgs) -> NoReturn:
    """With one thread gone, the traffic would no longer be what the case says."""
    traceback.print_exception(failure.exc_value)
    os._exit(1)
