import numpy as np
import pytest
from scipy import stats

from aphash.report.evidence import (
    FAILS,
    HOLDS,
    NOISE,
    Interval,
    Spread,
    difference,
    seed_spread,
    verdict,
)


def ends(interval):
    return interval.low, interval.high


def test_without_seed_noise_the_interval_is_the_paired_t_tests():
    first, second = np.random.default_rng(0).normal(70, 20, (2, 1, 40))
    expected = stats.ttest_rel(first[0], second[0]).confidence_interval()
    assert ends(difference([first], [second], Spread(0, 1))) == pytest.approx(tuple(expected))


def test_without_query_noise_the_interval_is_welchs():
    first, second = np.array([80.0, 83, 81]), np.array([70.0, 79, 75, 71])
    scores = [[np.repeat(means[:, None], 30, axis=1)] for means in (first, second)]
    expected = stats.ttest_ind(first, second, equal_var=False).confidence_interval()
    assert ends(difference(*scores, Spread(99, 1))) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("seeds", [1, 3])
def test_intervals_cover_the_truth_when_seeds_and_queries_both_vary(seeds):
    generator, covered = np.random.default_rng(0), []

    def runs(mean, count, hardness):
        suits = generator.normal(0, 10, 200)  # what this method makes of each query
        luck = generator.normal(0, 1.5, (count, 1)) + generator.normal(0, 5, (count, 200))
        return mean + hardness + suits + luck

    for _ in range(500):
        hardness = generator.normal(0, 20, 200)
        borrowed = seed_spread([runs(50, 3, hardness) for _ in range(3)])
        found = difference([runs(74, seeds, hardness)], [runs(70, seeds, hardness)], borrowed)
        covered.append(found.low < 4 < found.high)
    assert 0.93 < np.mean(covered) < 0.985


def test_single_seeds_have_no_spread_to_lend():
    assert seed_spread([np.ones((1, 5)), np.ones((1, 5))]) is None


@pytest.mark.parametrize(
    ("intervals", "limits", "expected"),
    [
        ([(1, 5), (0.1, 9)], {}, HOLDS),
        ([(1, 5), (-1, 9)], {}, NOISE),
        ([(1, 5), (-1, 9), (-4, -1)], {}, FAILS),
        ([(0, 0)], {}, FAILS),
        ([(1, 2)], {"above": 3}, FAILS),
        ([(1, 4)], {"above": 3}, NOISE),
        ([(-2, 2)], {"above": -3, "below": 3}, HOLDS),
        ([(-2, 4)], {"above": -3, "below": 3}, NOISE),
        ([(4, 6)], {"above": -3, "below": 3}, FAILS),
    ],
)
def test_verdicts(intervals, limits, expected):
    assert verdict([Interval(np.mean(own), *own) for own in intervals], **limits) == expected
