import subprocess
import sys

import numpy as np
import pytest

from aphash import HammingIndex, InputError


def brute_force(codes, queries, k):
    distances = (queries[:, None] != codes).sum(2)
    order = distances.argsort(axis=1, kind="stable")[:, :k]
    return np.take_along_axis(distances, order, 1), order


@pytest.mark.parametrize("bits", [1, 12, 64, 65, 200, 1024])
@pytest.mark.parametrize(("items", "k"), [(1, 1), (255, 255), (2600, 7), (2600, 300)])
@pytest.mark.parametrize("ones", [0.5, 0.01])
def test_equals_a_stable_sort(bits, items, k, ones):
    random = np.random.default_rng([bits, items])
    codes, queries = random.random((items, bits)) < ones, random.random((5, bits)) < ones
    found = HammingIndex(codes).search(queries, k)
    np.testing.assert_array_equal(found, brute_force(codes, queries, k))


def test_many_queries_are_shared_among_threads():
    random = np.random.default_rng(0)
    codes, queries = random.random((21_000, 16)) < 0.5, random.random((201, 16)) < 0.5
    found = HammingIndex(2 * codes - 1).search(queries.astype(np.float32), 20)
    np.testing.assert_array_equal(found, brute_force(codes, queries, 20))


@pytest.mark.parametrize("items", [0, 3])
def test_k_above_the_size_is_padded_as_faiss_does(items):
    distances, indices = HammingIndex(np.ones((items, 8))).search(np.ones((1, 8)), 5)
    assert (distances.dtype, indices.dtype) == (np.int32, np.int64)
    assert indices.tolist() == [[*range(items), *[-1] * (5 - items)]]
    assert distances.tolist() == [[0] * items + [2**31 - 1] * (5 - items)]


@pytest.mark.parametrize("bits", [12, 64, 100])
def test_the_export_to_faiss_finds_the_same_distances(bits):
    random = np.random.default_rng(bits)
    codes, queries = random.random((500, bits)) < 0.5, random.random((9, bits)) < 0.5
    index = HammingIndex(codes)
    distances, _ = index.to_faiss().search(np.packbits(queries, axis=1), 501)
    np.testing.assert_array_equal(distances, index.search(queries, 501)[0])


def test_the_export_can_be_inspected_without_faiss():
    script = (
        "import inspect, sys; sys.modules['faiss'] = None; import aphash;"
        " inspect.signature(aphash.HammingIndex.to_faiss)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_wrong_queries_are_refused():
    index = HammingIndex(np.ones((3, 8)))
    with pytest.raises(InputError, match="9 bits, the index 8"):
        index.search(np.ones((1, 9)), 1)
    with pytest.raises(InputError, match="k must be"):
        index.search(np.ones((1, 8)), 0)
