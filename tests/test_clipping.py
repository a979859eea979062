import tracemalloc

import pytest

from pytest_diagbench.clipping import ClippedStream, clip


@pytest.mark.parametrize(
    ("longest", "options", "expected"),
    [
        (10, {}, "0123456789"),
        (9, {}, "0123\n[2 characters left out]\n6789"),
        (1, {}, "\n[10 characters left out]\n"),
        (4, {"head_share": 0.75, "marker": "more"}, "012\n[6 more]\n9"),
    ],
)
def test_a_long_text_loses_its_middle(longest, options, expected):
    assert clip("0123456789", longest, **options) == expected


@pytest.mark.parametrize("chunk", [1, 7, 5000])
@pytest.mark.parametrize("size", [0, 10, 11, 20, 21, 2000])
def test_a_stream_is_clipped_like_its_whole_text_however_it_arrives(size, chunk):
    whole = "".join(map(str, range(size)))[:size]
    stream = ClippedStream(10)
    for start in range(0, size, chunk):
        stream.add(whole[start : start + chunk].encode())
    assert stream.text() == clip(whole, 10, marker="bytes left out")
    assert (stream.size, stream.tail(3)) == (size, whole[-3:])


def test_a_character_is_only_broken_where_the_stream_is_cut():
    stream = ClippedStream(6)
    stream.add("ééé".encode())
    assert stream.text() == "ééé"
    stream.add("é".encode())
    assert stream.text() == "é\ufffd\n[2 bytes left out]\n\ufffdé"


def test_a_long_stream_takes_little_memory():
    stream, chunk = ClippedStream(1000), b"x" * 1000
    tracemalloc.start()
    try:
        for _ in range(10_000):
            stream.add(chunk)
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()
