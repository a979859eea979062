import multiprocessing
import signal

from pytest_diagbench.plugin.controller.run_setup import interrupted_by_sigterm


def test_a_forked_process_still_dies_of_sigterm():
    with interrupted_by_sigterm():
        child = multiprocessing.get_context("fork").Process(target=signal.raise_signal, args=[signal.SIGTERM])
        child.start()
        child.join()
    assert (child.exitcode, signal.getsignal(signal.SIGTERM)) == (-signal.SIGTERM, signal.SIG_DFL)


def test_a_projects_own_handler_is_left_in_place():
    before = signal.signal(signal.SIGTERM, signal.SIG_IGN)
    try:
        with interrupted_by_sigterm():
            assert signal.getsignal(signal.SIGTERM) == signal.SIG_IGN
    finally:
        signal.signal(signal.SIGTERM, before)
