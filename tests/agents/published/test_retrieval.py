from pytest_diagbench.agents.published.retrieval import SearchIndex

DOCUMENTS = [
    "the server sorts rows on disk when work_mem is small",
    "the server detects a deadlock between two transactions",
    "the server refuses connections when all slots are taken",
    "the server waits for a standby that is gone",
]


def search(*queries, documents=DOCUMENTS, limit=3, **options):
    return SearchIndex(documents, str).search(*queries, limit=limit, **options)


def test_words_match_whatever_their_case_or_ending_and_names_match_in_parts():
    assert search("Deadlocks") == [DOCUMENTS[1]]
    assert search("refused connection") == [DOCUMENTS[2]]
    assert search("work mem") == [DOCUMENTS[0]]


def test_stop_words_match_nothing():
    assert search("when all are") == []


def test_a_word_that_every_document_has_is_below_the_floor():
    assert search("server") == []


def test_one_word_of_a_long_query_is_no_match():
    assert search("my bicycle has a rusty disk brake") == []


def test_a_match_far_weaker_than_the_best_is_left_out():
    assert search("sorts rows on disk, work_mem small; standby gone") == [DOCUMENTS[0]]


def test_the_filter_applies_before_the_limit_and_the_comparison_with_the_best():
    query = "sorts rows on disk, work_mem small; standby gone"
    assert search(query, limit=1, where=lambda text: "disk" not in text) == [DOCUMENTS[3]]


def test_a_long_query_does_not_drown_a_short_one():
    assert set(search(DOCUMENTS[0], "deadlock")) == set(DOCUMENTS[:2])


def test_collections_of_one_document_or_none_can_be_searched():
    assert search("deadlock", documents=DOCUMENTS[1:2]) == [DOCUMENTS[1]]
    assert search("deadlock", documents=[]) == search("deadlock", documents=["the"]) == search("") == []
