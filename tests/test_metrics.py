from itertools import permutations

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, precision_recall_curve

from aphash import InputError, Ranking, mean_average_precision


def problem(seed, queries=4, items=6, bits=3, classes=2):
    random = np.random.default_rng(seed)
    return {
        "query": random.choice([-1, 1], (queries, bits)),
        "database": random.choice([-1, 1], (items, bits)),
        "query_labels": random.integers(0, classes, queries),
        "database_labels": random.permutation(items) % classes,
    }


def staircase(hits):
    """One query, and a database at the distances 0, 1, 2, ..."""
    return {
        "query": np.zeros((1, len(hits)), int),
        "database": np.tri(len(hits), k=-1, dtype=int),
        "query_labels": [1],
        "database_labels": hits,
    }


def ranked_hits(case, order):
    for code, label in zip(case["query"], case["query_labels"], strict=True):
        ranked = sorted(order, key=lambda item: (case["database"][item] != code).sum())
        yield [case["database_labels"][item] == label for item in ranked]


def average_precision(hits, k):
    precisions = [sum(hits[: place + 1]) / (place + 1) for place in range(k) if hits[place]]
    return sum(precisions) / min(k, sum(hits))


@pytest.mark.parametrize("seed", range(6))
def test_scores_are_the_mean_over_all_tie_orders(seed):
    case = problem(seed)
    lists = [hits for order in permutations(range(6)) for hits in ranked_hits(case, order)]
    ranking = Ranking(**case)
    for k in (1, 2, 4, 6):
        assert ranking.map(k) == pytest.approx(np.mean([average_precision(h, k) for h in lists]))
        assert ranking.precision_at(k) == pytest.approx(np.mean([h[:k] for h in lists]))
    assert mean_average_precision(**case) == ranking.map(6)
    by_order = np.reshape([average_precision(hits, 6) for hits in lists], (-1, 4))
    assert ranking.map_bounds() == pytest.approx((by_order.min(0).mean(), by_order.max(0).mean()))


@pytest.mark.parametrize("bits", [1, 7, 64, 65, 128, 1024])
def test_conventional_scores_match_a_stable_sort(bits):
    case = problem(bits, items=301, bits=bits, classes=5)
    lists, ranking = list(ranked_hits(case, range(301))), Ranking(**case)
    for k in (10, 301):
        expected = np.mean([average_precision(hits, k) for hits in lists])
        assert ranking.conventional_map(k) == pytest.approx(expected)


def test_radius_precision_on_a_database_of_several_blocks():
    case = problem(0, items=9001, bits=12, classes=3)
    near = (case["query"][:, None] != case["database"]).sum(2) <= 2
    same = case["query_labels"][:, None] == case["database_labels"]
    expected = np.mean((near & same).sum(1) / near.sum(1))
    assert Ranking(**case).precision_within(2) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(4))
def test_without_ties_scikit_learn_agrees(seed):
    hits = np.random.default_rng(seed).permutation([1] * 10 + [0] * 30)
    ranking, closeness = Ranking(**staircase(hits)), -np.arange(40)
    assert ranking.map() == pytest.approx(average_precision_score(hits, closeness))
    precision, recall, _ = precision_recall_curve(hits, closeness)
    levels, curve = ranking.pr_curve(10)
    assert curve == pytest.approx([precision[np.isclose(recall, r)].max() for r in levels])
    assert ranking.pr_areas(10) == pytest.approx([curve.mean()])


def test_a_hit_tied_with_a_miss_scores_three_quarters():
    case = {"query": [[1]], "database": [[1], [1]], "query_labels": ["a"]}
    assert mean_average_precision(**case, database_labels=["a", "b"]) == 0.75
    assert mean_average_precision(**case, database_labels=["b", "a"]) == 0.75


def test_the_last_item_counts():
    assert mean_average_precision(**staircase([0, 0, 1])) == pytest.approx(1 / 3)


def test_divisors_at_k():
    ranking = Ranking(**staircase([1, 0, 1, 1, 1]))
    for divisor, count in (("found", 2), ("possible", 3), ("relevant", 4)):
        assert ranking.conventional_map(3, divisor=divisor) == pytest.approx((1 + 2 / 3) / count)
    assert Ranking(**staircase([0, 0, 1])).conventional_map(2, divisor="found") == 0
    with pytest.raises(InputError, match="k must be"):
        ranking.map(-1)


def test_every_spelling_of_bits_scores_alike():
    case = problem(0, items=50, bits=128)
    for convert in (lambda c: c > 0, lambda c: (c > 0) * 1, np.int8, np.float32, np.ndarray.tolist):
        changed = case | {"query": convert(case["query"])}
        assert mean_average_precision(**changed) == mean_average_precision(**case)


def test_labels_are_exact():
    case = staircase(np.array([2**60, 2**60 + 1], np.uint64))
    assert mean_average_precision(**case | {"query_labels": np.array([2**60 + 1])}) == 0.5


def test_queries_of_an_absent_class_are_left_out_and_counted():
    case = staircase([1, 0]) | {"query": [[0, 0], [0, 0]], "query_labels": [1, 7]}
    with pytest.warns(UserWarning, match="left out 1 queries"):
        assert mean_average_precision(**case) == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"query": [[-1, 0]]}, "mix -1 and 0"),
        ({"query": [[np.nan, 1]]}, "NaN"),
        ({"query": [[0.3, -0.8]]}, "threshold"),
        ({"query": [[1, 1, 1]]}, "3 bits"),
        ({"query": [1, 1]}, r"\(n, bits\)"),
        ({"query_labels": [[0, 1]]}, "one-hot"),
        ({"query_labels": ["1"]}, "no query has its label"),
        ({"database_labels": [1, np.nan]}, "NaN"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(InputError, match=message):
        mean_average_precision(**staircase([1, 0]) | change)
