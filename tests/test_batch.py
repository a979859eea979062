import subprocess
import sys
import threading
from functools import partial

from pytest_diagbench.batch import BatchRunner


def test_results_come_as_they_finish_or_in_the_order_given():
    gate = threading.Event()
    with BatchRunner(2) as runner:
        results = runner.as_finished([lambda: gate.wait(60) and "slow", lambda: "quick"])
        assert next(results) == "quick"
        gate.set()
        assert list(results) == ["slow"]
        gate.clear()
        jobs = [lambda: gate.wait(60) and "slow", lambda: "quick", gate.set]
        assert list(runner.in_order(jobs)) == ["slow", "quick", None]


def test_only_so_many_jobs_start_ahead_of_the_caller():
    numbers = iter(range(9))
    with BatchRunner(4) as runner:
        results = runner.in_order((partial(str, number) for number in numbers), ahead=2)
        assert (next(results), next(results)) == ("0", "1")
        assert next(numbers) == 3
        assert list(results) == list("245678")


def test_leaving_waits_for_no_job_and_drops_those_that_have_not_begun():
    begun, gate, threads, ran = threading.Event(), threading.Event(), [], []

    def first():
        threads.append(threading.current_thread())
        begun.set()
        ran.append(gate.wait(60))

    with BatchRunner(1) as runner:
        runner.in_order([first, partial(ran.append, "second")])
        begun.wait(60)
    gate.set()
    threads[0].join()
    assert ran == [True]


def test_nor_does_the_process_wait_as_it_exits():
    program = (
        "from pytest_diagbench.batch import BatchRunner; import threading\n"
        "begun = threading.Event()\n"
        "with BatchRunner(1) as runner:\n"
        "    runner.start(lambda: begun.set() or threading.Event().wait()); begun.wait()"
    )
    assert subprocess.run([sys.executable, "-c", program], timeout=120).returncode == 0
