"""What a fix other than the reference does is allowed, and costs a server only when that matters."""

from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.lifecycle import Episode
from pytest_diagbench.episode.submission import submission_of
from pytest_diagbench.grading.score import score_repair
from tests.support.cases import blocked_case_files, make_case


def test_a_listed_fix_excuses_what_it_does_for_as_long_as_it_does_it(bench, tmp_path, monkeypatch):
    files = blocked_case_files("postgres")
    limited = files["fixes/end_the_session.sql"] + "ALTER ROLE clerk CONNECTION LIMIT 5;"
    case = make_case(tmp_path / "one", {**files, "fixes/limit.sql": limited})
    edited = make_case(tmp_path / "two", {**files, "fixes/limit.sql": files["fixes/end_the_session.sql"]})
    asked, listed_fixes = [], Bench.listed_fixes
    monkeypatch.setattr(Bench, "listed_fixes", lambda *given: asked.append(given) or listed_fixes(*given))

    def damage(case, fix):
        with Episode(bench, case) as episode:
            return score_repair(episode.replay(submission_of(fix, episode.prepare().engine))).damage

    assert damage(case, case.reference) == () and not asked
    assert damage(case, case.fixes[1]) == () and asked
    assert edited.digest == case.digest
    assert [one.detail for one in damage(edited, case.fixes[1])] == [
        "clerk is now limited to 5 connections, which is too few"
    ]
