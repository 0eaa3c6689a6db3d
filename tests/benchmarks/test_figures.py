import pytest

from benchmarks.measure import Sample, interleave
from benchmarks.report import Row, Target


def test_percentiles_are_by_nearest_rank_and_the_rate_by_the_wall_clock():
    sample = Sample([n / 1000 for n in range(100, 50, -1)], 1.5) + Sample([n / 1000 for n in range(1, 51)], 0.5)
    assert (sample.p50, sample.p99, sample.rate) == pytest.approx((50, 99, 50))


def test_contenders_take_turns_going_first_and_the_warm_up_is_not_counted():
    turns = []

    def contender(name):
        def run():
            turns.append(name)
            return Sample([len(turns)], 1)

        return run

    a, _, c = interleave(3, *map(contender, "abc"))
    assert "".join(turns) == "abc" + "abc" + "bca" + "cab"
    assert (a.seconds, c.seconds) == ([4, 9, 11], [6, 8, 10])


@pytest.mark.parametrize(
    ("target", "shown", "is_met"),
    [
        (Target("≤", 1.5), "≤ 1.5×", True),
        (Target("≤", 1.4), "≤ 1.4×", False),
        (Target("≥", 2), "≥ 2×", False),
        (Target("≤", 2, "difference"), "≤ +2 ms", True),
        (Target("≤", 1.9, "difference"), "≤ +1.9 ms", False),
        (Target("≥", 1000, "figure"), "≥ 1,000 ms", False),
        (None, "", None),
    ],
)
def test_a_row_is_judged_by_its_target(target, shown, is_met):
    row = Row("p50", 6.0, "ms", ("floor", 4.0), target)
    assert row.cells()[:5] == ["p50", "6.00 ms", "floor: 4.00 ms", "1.5×", shown]
    assert row.is_met is is_met
