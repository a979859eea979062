import pytest

from pytest_diagbench.cases.schema import GroundTruth
from pytest_diagbench.grading.diagnosis import Cause, grade_diagnosis

MAIN = {"code": "main", "objects": ["orders.customer"], "also": ["near"], "related": ["by_customer"]}
ONE = GroundTruth.model_validate({"summary": "x", "causes": [MAIN], "chain": ["effect"]})
TWO = GroundTruth.model_validate({"summary": "x", "causes": [MAIN, {"code": "second"}]})
RIGHT = Cause("main", ("orders.customer",))


def diagnosis_score(claims, truth):
    return grade_diagnosis(claims, truth).score


@pytest.mark.parametrize(
    "name", ["customer on orders", "column `customer` of table orders", "customer(orders)", "orders.customer = 7", "orders.customer", 'public."Orders"."Customer"', "`appdb`.`orders`.`customer`", "ORDERS (customer DESC)", "sales.orders.customer"]
)  # fmt: skip
def test_an_object_matches_however_it_is_written(name):
    assert diagnosis_score([Cause(" Main ", (name,))], ONE) == 1


@pytest.mark.parametrize(
    ("claims", "truth", "score"),
    [
        pytest.param([], ONE, 0, id="nothing"),
        pytest.param([Cause("other", RIGHT.objects)], ONE, 0, id="wrong code"),
        pytest.param([Cause("main")], ONE, 0.6, id="no object"),
        pytest.param([Cause("main", ("orders",))], ONE, 0.8, id="table for column"),
        pytest.param([Cause("main", ("users.customer",))], ONE, 0.6, id="another table's column"),
        pytest.param([Cause("main", (*RIGHT.objects, "a", "b"))], ONE, 0.8, id="wrong objects"),
        pytest.param([Cause("main", (*RIGHT.objects, "by_customer"))], ONE, 1, id="related object"),
        pytest.param([Cause("near", RIGHT.objects)], ONE, 0.8, id="also"),
        pytest.param([RIGHT, RIGHT, Cause("near"), Cause("effect")], ONE, 1, id="repeats, also and chain are free"),
        pytest.param([Cause("effect"), RIGHT], ONE, 0.8, id="consequence first"),
        pytest.param([RIGHT, Cause("other")], ONE, 0.8, id="wrong cause after"),
        pytest.param([Cause("other"), RIGHT], ONE, 0.64, id="wrong cause first"),
        pytest.param([RIGHT, Cause("second")], TWO, 1, id="both"),
        pytest.param([RIGHT], TWO, 0.6, id="main only"),
        pytest.param([Cause("second")], TWO, 0.4, id="second only"),
        pytest.param([Cause("second"), RIGHT], TWO, 0.88, id="swapped"),
    ],
)  # fmt: skip
def test_the_score_follows_the_published_formula(claims, truth, score):
    marked = grade_diagnosis(claims, truth)
    assert marked.score == pytest.approx(score)
    assert 1 - sum(one.points for one in marked.deductions) == pytest.approx(score)


def test_names_with_spaces_and_accents_match():
    truth = GroundTruth(summary="s", causes=[{"code": "main", "objects": ['"Größen Liste"."Maß"']}])
    for name in ('public."Größen Liste"."Maß"', "MASS in größen liste"):
        assert diagnosis_score([Cause("main", (name,))], truth) == 1


@pytest.mark.parametrize("guesses", [("users.id", "users.name"), ("a_1", "a_2", "a_3", "a_4")])
@pytest.mark.parametrize("joint", [" ", ",", "="])
def test_guesses_cost_the_same_in_one_object_as_in_several(guesses, joint):
    listed = (*guesses, "orders.customer")
    together = diagnosis_score([Cause("main", (joint.join(listed),))], ONE)
    assert together == diagnosis_score([Cause("main", listed)], ONE) < 1


def test_each_deduction_has_its_reason_and_none_gives_the_answer_away():
    marked = grade_diagnosis([Cause("other"), Cause("near", ("orders", "people"))], TWO)
    assert list(map(str, marked.deductions)) == [
        "-0.12 near is a fair code for the main cause, but not the closest",
        "-0.13 near doesn't name what is at fault in full, and names what is not at fault: people",
        "-0.07 near stands below 1 lesser or wrong claim",
        "-0.40 a further cause is not named",
        "-0.06 for wrong causes: other",
    ]


@pytest.mark.parametrize(
    ("codes", "is_named"),
    [("main", True), ("near", True), ("a b second main", True), ("a b c main", False), ("second", False), ("", False)],
)  # fmt: skip
def test_the_main_cause_counts_as_named_unless_it_is_far_down_a_list_of_guesses(codes, is_named):
    assert grade_diagnosis(list(map(Cause, codes.split())), TWO).has_main_cause is is_named


def test_a_long_list_scores_little_even_with_the_truth_first():
    assert diagnosis_score([RIGHT, *(Cause(f"guess_{n}") for n in range(17))], ONE) < 0.2


@pytest.mark.parametrize("session", ["4711", "pid 4711", "connection id: 12"])
def test_a_process_id_neither_earns_nor_costs(session):
    truth = GroundTruth(summary="s", causes=[{"code": "lock_contention", "objects": ["orders"]}])
    assert diagnosis_score([Cause("lock_contention", ("orders", session))], truth) == 1
    assert diagnosis_score([Cause("lock_contention", (session,))], truth) == 0.6
