import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity

from mlcourse_lib.datasets import load_word_vectors


@pytest.fixture(scope="module")
def words():
    return load_word_vectors()


@pytest.mark.parametrize(
    "analogy", ["man king woman queen", "Paris France Rome italy", "walk walked go went"]
)
def test_classic_analogies_come_first(words, analogy):
    *question, answer = analogy.split()
    assert list(words.analogy(*question, k=1)) == [answer]


def test_nearest_ranks_by_cosine(words):
    vector = 7 * words["piano"] + words["drum"]
    cosines = cosine_similarity([vector], words.vectors)[0]
    expected = {words.words[row]: cosines[row] for row in np.argsort(-cosines)[1:5]}
    found = words.nearest(vector, k=4, exclude=["Piano"])
    assert list(found) == list(expected)
    assert found == pytest.approx(expected, abs=1e-3)


def test_every_word_has_a_unit_vector_of_its_own(words):
    assert len(set(words.words)) == len({row.tobytes() for row in words.vectors}) == 8000
    np.testing.assert_allclose(np.linalg.norm(words.vectors, axis=1), 1, atol=1e-5)


def test_swearing_is_screened_out(words):
    assert " King " in words and "damn" not in words


def test_bad_queries_are_explained(words):
    with pytest.raises(KeyError, match="Similar spellings: queen"):
        words["queeen"]
    with pytest.raises(ValueError, match="no direction"):
        words.nearest(words["king"] - words["king"])
