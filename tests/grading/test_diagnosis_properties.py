"""What holds of the diagnosis score for every ground truth that a case may have."""

from hypothesis import given
from hypothesis import strategies as st

from pytest_diagbench.cases.schema import GroundTruth
from pytest_diagbench.grading.diagnosis import Cause, grade_diagnosis
from tests.support.properties import repeatably

# Few, so that causes often share their `also` codes and objects.
CODES = [f"code_{letter}" for letter in "abcdefg"]
OBJECTS = [
    "orders",
    "orders.id",
    "orders.buyer",
    "users.id",
    "sales.users.id",
    "orders(id, buyer)",
    "work_mem",
    "app@%",
    "public",
]
WRONG_CODES = st.sampled_from(["wrong_a", "wrong_b", "wrong_c"])

codes = st.lists(st.sampled_from(CODES), max_size=3, unique=True)
objects = st.lists(st.sampled_from(OBJECTS), max_size=3).map(tuple)
diagnoses = st.lists(st.builds(Cause, st.sampled_from(CODES) | WRONG_CODES, objects), max_size=6)


@st.composite
def truths(draw, least=1):
    own = draw(st.lists(st.sampled_from(CODES), min_size=least, max_size=4, unique=True))
    causes = [
        {"code": code, "objects": draw(objects), "also": draw(codes), "related": draw(objects)}
        for code in own
    ]
    return GroundTruth(summary="s", causes=causes, chain=draw(codes))


def diagnosis_score(claims, truth):
    return grade_diagnosis(claims, truth).score


def answer(truth):
    return [Cause(cause.code, cause.objects) for cause in truth.causes]


@repeatably
@given(truths())
def test_the_truth_scores_1(truth):
    assert diagnosis_score(answer(truth), truth) == 1


@repeatably
@given(truths(), diagnoses)
def test_any_diagnosis_scores_from_0_to_1(truth, claims):
    assert 0 <= diagnosis_score(claims, truth) <= 1


@repeatably
@given(truths(), diagnoses, objects, st.integers(0, 6))
def test_a_wrong_extra_cause_never_helps_and_costs_wherever_there_is_something_to_lose(
    truth, claims, named, place
):
    before = diagnosis_score(claims, truth)
    after = diagnosis_score([*claims[:place], Cause("wrong_extra", named), *claims[place:]], truth)
    assert after < before or after == before == 0


@repeatably
@given(truths(), diagnoses.filter(bool), st.integers(0, 5))
def test_a_wrong_extra_object_never_helps(truth, claims, place):
    padded = list(claims)
    claim = claims[place % len(claims)]
    padded[place % len(claims)] = Cause(claim.code, (*claim.objects, "elsewhere.thing"))
    assert diagnosis_score(padded, truth) <= diagnosis_score(claims, truth)


@repeatably
@given(truths(least=2), st.data())
def test_the_right_order_beats_every_wrong_one_whatever_objects_are_named(truth, data):
    right = [Cause(cause.code, data.draw(objects)) for cause in truth.causes]
    wrong = data.draw(st.permutations(right).filter(lambda order: order != right))
    assert diagnosis_score(right, truth) > diagnosis_score(wrong, truth)


@repeatably
@given(truths(least=2))
def test_the_main_cause_outweighs_all_the_others(truth):
    main, *others = answer(truth)
    assert diagnosis_score([main], truth) > diagnosis_score(others, truth)


@repeatably
@given(truths(), diagnoses)
def test_repeating_claims_or_writing_them_in_capitals_changes_nothing(truth, claims):
    loud = [Cause(claim.code.upper(), tuple(name.upper() for name in claim.objects)) for claim in claims]
    assert diagnosis_score([*loud, *claims], truth) == diagnosis_score(claims, truth)


@repeatably
@given(truths())
def test_other_names_and_consequences_after_the_truth_cost_nothing(truth):
    free = [*truth.chain, *(code for cause in truth.causes for code in cause.also)]
    assert diagnosis_score([*answer(truth), *map(Cause, free)], truth) == 1


@repeatably
@given(truths())
def test_a_long_list_of_guesses_scores_under_a_fifth_even_behind_the_truth(truth):
    assert diagnosis_score([*answer(truth), *(Cause(f"guess_{n}") for n in range(17))], truth) < 0.2
