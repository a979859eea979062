"""Faults, and episodes on a fault or a capture that a test already has."""

from contextlib import contextmanager

from pytest_diagbench.episode.lifecycle import Episode


@contextmanager
def broken(bench, case):
    """The case's fault on a fresh server, with its symptom proven."""
    with Episode(bench, case) as episode:
        yield episode.prove()


def episode_on(bench, subject, terms=None):
    return Episode(bench, subject.case, terms).open(subject)


def events_of(transcript, kind=None):
    """As they are stored."""
    return [event.as_data() for event in transcript.events if kind in (None, event.kind)]
