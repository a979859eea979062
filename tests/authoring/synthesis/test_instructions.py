"""What a model that writes cases is told keeps step with the code."""

import re
from enum import StrEnum

import jinja2
import pytest

from pytest_diagbench.authoring.proof.claims import Claim
from pytest_diagbench.authoring.proof.trials import Trials
from pytest_diagbench.authoring.synthesis import instructions
from pytest_diagbench.authoring.synthesis.draft import shown
from pytest_diagbench.authoring.synthesis.instructions import missing_files, system_prompt
from pytest_diagbench.cases.schema import Spec, Step, TrueCause
from tests.support.cases import blocked_case_files, make_case, slow_case_files

NOT_FOR_A_MODEL = {"family", "twin", "smoke", "unproven", "database", "injector"}


def test_every_trial_is_a_claim_that_the_model_is_told(bench, tmp_path):
    told = system_prompt()
    assert all(f"**{claim.format('NAME')}.**" in told for claim in Claim)
    for claim in Trials(bench, make_case(tmp_path / "seat", blocked_case_files("postgres"))).all():
        assert any(re.fullmatch(re.escape(known).replace(r"\{\}", ".+"), claim) for known in Claim)


def test_a_dump_that_is_not_text_is_left_out_of_a_prompt():
    prompt = shown({"setup.sql": "SELECT 'é';".encode("latin-1"), "workload.sql": b"SELECT 1;"})
    assert "it isn't shown" in prompt and "SELECT 1;" in prompt


def test_a_claim_with_no_rule_is_an_error(monkeypatch):
    monkeypatch.setattr(instructions, "Claim", StrEnum("Claim", {"NEW": "it is new"}))
    with pytest.raises(jinja2.UndefinedError, match="NEW"):
        system_prompt()


def test_every_key_of_a_case_is_told():
    keys = {
        field.alias or name for shape in (Spec, Step, TrueCause) for name, field in shape.model_fields.items()
    }
    told = system_prompt()
    assert {key for key in keys - NOT_FOR_A_MODEL if not re.search(rf"\b{key}[:`]", told)} == set()
    assert "The data must be plausible" in told


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        (slow_case_files("postgres"), "holdout.sql"),
        (blocked_case_files("postgres", keep={"sessions": ["desk"]}), "ops/"),
        (blocked_case_files("postgres", allow=["restart"]), "ops/"),
    ],
)
def test_a_made_case_needs_the_files_that_make_its_grading_fair(tmp_path, files, wanted):
    (lack,) = missing_files(make_case(tmp_path / "one", files))
    assert wanted in lack
    whole = files | {"holdout.sql": "SELECT 2;", "ops/notes.md": "The desk must go on."}
    assert not missing_files(make_case(tmp_path / "two", whole))
