import codecs
import re

import pytest

from pytest_diagbench.cases.catalogue import published
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.errors import CaseError
from tests.support.cases import blocked_case_files, make_case, write_files

HEAD = "format: 1\nengine: postgres\ncategory: concurrency\nticket: It hangs.\n"
BODY = "fault:\n  - sql: SELECT 1\nsymptom: {kind: blocked}\n"
FILES = blocked_case_files("postgres")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"case.yaml": HEAD + BODY + "symptoms: x\n"}, "case.yaml:8: symptoms: unknown key"),
        ({"case.yaml": HEAD + BODY.replace("sql:", "sqll:")}, "case.yaml:6: fault[0].sqll: unknown key"),
        ({"case.yaml": HEAD.replace("ticket: It hangs.\n", "") + BODY}, "ticket: this key is required"),
        ({"case.yaml": HEAD.replace("postgres", "oracle") + BODY}, "case.yaml:2: engine: Input should be"),
        (
            {"case.yaml": HEAD.replace("1", "3") + BODY},
            "case.yaml:1: format: this release reads format 1 or 2, not 3",
        ),
        (
            {"case.yaml": HEAD + BODY + "ticket: Again.\n"},
            "case.yaml:8: this is not valid YAML: ticket is given twice",
        ),
        ({"case.yaml": HEAD + "fault: [\n"}, "case.yaml:6: this is not valid YAML"),
        ({"case.yaml": HEAD + "\x07"}, "case.yaml: this is not valid YAML: unacceptable character"),
        ({"case.yaml": "# nothing\n"}, "case.yaml: this file is empty"),
        ({"case.yaml": "- a list\n"}, "case.yaml:1: expected keys with values"),
        ({"case.yaml": HEAD}, "`fault` and `symptom` are required"),
        ({"case.yaml": HEAD + BODY.replace("blocked", "sad")}, "case.yaml:7: symptom"),
        ({"case.yaml": HEAD + BODY.replace("kind: blocked", "code: 1")}, "the key `kind` is required"),
        ({"case.yaml": HEAD + BODY.replace("blocked", "error")}, "needs `code` or `message`"),
        (
            {"case.yaml": HEAD + BODY.replace("blocked", "slow, measure: joules")},
            "case.yaml:7: symptom.measure:",
        ),
        ({"case.yaml": HEAD + BODY.replace("blocked", "check, sql: SELECT 1")}, "needs `min` or `max`"),
        (
            blocked_case_files("postgres", fault=[{"sql": "a", "shell": "b"}]),
            "exactly one of `sql` and `shell`",
        ),
        (blocked_case_files("postgres", fault=[{"shell": "b", "as": "app"}]), "`as` goes with `sql`"),
        (blocked_case_files("postgres", fault=[{"shell": "b", "session": "s"}]), "`session` goes with `sql`"),
        (blocked_case_files("postgres", fault=[{"sql": "a", "then": "block"}]), "need `session: NAME`"),
        (
            blocked_case_files(
                "postgres",
                fault=[{"sql": "a", "session": "s", "then": "block"}, {"sql": "b", "session": "s"}],
            ),
            "fault[1].session: s is still busy",
        ),
        (
            blocked_case_files(
                "postgres", fault=[{"sql": "a", "session": "s"}, {"sql": "b", "session": "s", "as": "app"}]
            ),
            "are set by the first step of s",
        ),
        (blocked_case_files("postgres", keep={"sessions": ["dsk"]}), "named dsk (did you mean desk?)"),
        (
            blocked_case_files("postgres", keep={"checks": [{"name": "n", "sql": "s"}]}),
            "exactly one of `rows` and `error`",
        ),
        (
            blocked_case_files("postgres", accounts=["admin"]),
            "accounts[0]: every server has the account admin",
        ),
        (blocked_case_files("postgres", accounts=["x'; DROP"]), "accounts[0]: String should match"),
        (blocked_case_files("postgres", allow=["everything"]), "allow[0]: Input should be"),
        (
            blocked_case_files("postgres", expect="no_change"),
            "fixes: a case with `expect: no_change` has no fixes",
        ),
        (
            {"ground_truth.yaml": "summary: s\ncauses:\n  - code: missing_indx\n"},
            "ground_truth.yaml:3: causes[0].code: unknown cause missing_indx (did you mean missing_index?)",
        ),
        (
            {"ground_truth.yaml": "summary: s\ncauses: [{code: deadlock}]\nchain: [nope]"},
            "chain[0]: unknown cause nope",
        ),
        (
            {"ground_truth.yaml": "summary: s\ncauses: [{code: deadlock}, {code: deadlock}]"},
            "deadlock is listed twice",
        ),
        (
            blocked_case_files("postgres", rewrite=True, symptom={"kind": "slow", "measure": "time"}),
            "measured in time can't have `rewrite: true`",
        ),
        (
            {"ground_truth.yaml": "summary: s\ncauses: [{code: deadlock, clues: {file: f, pattern: '('}}]"},
            "valid regular expression",
        ),
        ({"case.yaml": None}, "case.yaml: this file is missing"),
        ({"ground_truth.yaml": None}, "ground_truth.yaml: this file is missing"),
        ({"setup.sql": None}, "setup.sql: this file is missing"),
        ({"workload.sql": None, "workload.sql/inner": ""}, "workload.sql: Is a directory"),
        ({"fixes/end_the_session.sql": None}, "fixes: a case needs at least one fix"),
        ({"fixes/notes.txt": ""}, "notes.txt: a fix is named NAME.sql"),
        ({"fixes/end_the_session.sh": ""}, "two fixes are named end_the_session"),
        ({"fixes/a.workload.sql": ""}, "a.workload.sql: a rewritten workload needs `rewrite: true`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_case_is_refused_with_its_file_and_its_line_or_key(tmp_path, files, message):
    with pytest.raises(CaseError, match=re.escape(message)) as refusal:
        make_case(tmp_path, FILES | files)
    assert str(refusal.value).startswith(str(tmp_path))


def test_scalars_stay_as_they_were_written(tmp_path):
    spec = (
        HEAD
        + "settings: {autovacuum: off}\nfault: [{sql: a}]\nsymptom: {kind: error, code: 01000}\nrewrite: true\n"
    )
    spec = make_case(tmp_path, FILES | {"case.yaml": spec}).spec
    assert (spec.settings, spec.symptom[0].code, spec.rewrite) == ({"autovacuum": "off"}, "01000", True)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.encode("utf-16"),
        lambda text: codecs.BOM_UTF16_BE + text.replace("\n", "\r").encode("utf-16-be"),
    ],
    ids=["crlf", "bom", "utf-16", "utf-16-be-cr"],
)
def test_files_saved_on_windows_make_the_same_case(tmp_path, save):
    clean = make_case(tmp_path / "clean", FILES)
    for path in write_files(tmp_path / "saved", FILES).rglob("*.*"):
        path.write_bytes(save(path.read_text()))
    assert load_case(tmp_path / "saved").digest == clean.digest


@pytest.mark.parametrize(
    ("data", "line"), [("\n-- café".encode("cp1252"), 2), ("SELECT".encode("utf-16-le"), 1)]
)
@pytest.mark.parametrize("name", ["workload.sql", "case.yaml"])
def test_another_encoding_is_refused_and_not_guessed(tmp_path, name, data, line):
    (write_files(tmp_path, FILES) / name).write_bytes(data)
    with pytest.raises(CaseError, match=rf"{name}:{line}: this is not UTF-8"):
        load_case(tmp_path)


def test_the_first_fix_by_name_is_the_reference_and_a_rewrite_can_stand_alone(tmp_path):
    fixes = {"fixes/a.sh": "true", "fixes/a.workload.sql": "SELECT 1", "fixes/z.workload.sql": "SELECT 2"}
    case = make_case(tmp_path, blocked_case_files("postgres", rewrite=True) | fixes)
    assert [fix.name for fix in case.fixes] == ["a", "end_the_session", "z"]
    assert (case.reference.is_sql, case.reference.workload.text) == (False, "SELECT 1")
    assert (case.fixes[2].source.text, case.fixes[2].workload.text) == ("", "SELECT 2")


def test_private_causes_join_the_catalogue_without_standing_out(tmp_path):
    write_files(tmp_path, {"causes.yaml": {"gremlins": "Ours.", "deadlock": "Reworded."}})
    truth = {"summary": "s", "causes": [{"code": "gremlins"}]}
    catalogue = make_case(tmp_path / "team" / "case", FILES | {"ground_truth.yaml": truth}).catalogue
    assert catalogue == {**published(), "gremlins": "Ours."}
    assert list(catalogue) == sorted(catalogue)


@pytest.mark.parametrize("name", ["setup.sql", "workload.sql", "fixes/end_the_session.sql"])
def test_the_digest_follows_what_can_change_a_score(tmp_path, name):
    assert (
        make_case(tmp_path / "a", FILES).digest
        != make_case(tmp_path / "b", FILES | {name: "SELECT 0"}).digest
    )
