import pytest

from pytest_diagbench.authoring.importing.bases import Bases
from pytest_diagbench.authoring.importing.batch import Importer, list_samples
from pytest_diagbench.authoring.importing.output_dir import open_import_dir
from pytest_diagbench.authoring.proof.trials import Trials
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.progress import silent
from tests.support.cases import write_files
from tests.support.samples import write_bases


@pytest.fixture(scope="session")
def sandbox(bench):
    if not bench.backend.isolated:
        pytest.skip("samples run only in a sandbox")
    return bench


class SampleImporter:
    """Imports one sample. Of the trials, which each take a server, it runs the one whose claim has `trial`."""

    def __init__(self, bench, folder):
        self.bench, self.folder = bench, folder
        self.bases = write_bases(folder / "given")

    def attempt(self, files, trial=None, *, retry=False):
        def trials_of(case):
            every = Trials(self.bench, case).all() if trial else {}
            return {claim: run for claim, run in every.items() if trial in claim}

        listed = list_samples([write_files(self.folder / "7", files)], silent)
        with open_import_dir(self.folder / "out") as out:
            bases = Bases([str(self.bases)], out.folder / "bases", silent)
            (outcome,) = Importer(self.bench, trials_of, bases, out, retry).run(listed, 1)
        return outcome

    def case(self, files, trial=None):
        outcome = self.attempt(files, trial)
        assert outcome.status == "imported", outcome.detail
        (folder,) = self.folder.glob("out/*_7")
        return load_case(folder)

    def refusal(self, files, trial=None, **options):
        outcome = self.attempt(files, trial, **options)
        assert (outcome.status, list(self.folder.glob("out/**/case.yaml"))) == ("refused", []), outcome.detail
        return outcome.detail


@pytest.fixture
def importer(sandbox, tmp_path):
    return SampleImporter(sandbox, tmp_path)
