"""Loading a file into a server that is running already, which is cheaper than building a template."""

from pytest_diagbench.cases.dumps.dump import read_script
from pytest_diagbench.engines.dumps import LoadTerms
from pytest_diagbench.progress import silent
from pytest_diagbench.servers.loader import DumpLoader


def load_file(bench, server, path, *, is_sandboxed=True, accounts=(), progress=silent, **terms):
    loader = DumpLoader(server, bench.backend, path.parent, progress)
    return loader.load(
        read_script(path, server.engine.name), LoadTerms("admin", accounts, is_sandboxed, **terms)
    )
