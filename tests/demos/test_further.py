"""What lesson 08 tells the reader to see in its demos."""

import numpy as np

from mlcourse_lib.demos import further


def title(live, *values):
    for control, value in zip(live.controls, values, strict=False):
        control.value = value
    return live.figure.axes[-1].get_title()


def last_number(live, *values):
    return float(title(live, *values).split()[-1])


def test_a_demo_runs_the_function_that_the_reader_gives_it():
    live = further.price_of_a_cut(lambda y, lam: [10, 20, 30])
    assert last_number(live, 1400, "Nile") == 3


def test_one_cut_in_the_nile_outlasts_those_in_shuffled_years():
    live = further.price_of_a_cut()
    assert [last_number(live, lam, "Nile") for lam in (1000, 12_000)] == [1, 1]
    assert last_number(live, 1000, "shuffled") > 0 == last_number(live, 3000, "shuffled")


def test_only_a_middling_step_does_well_on_both_kinds_of_losses():
    live = further.regret()
    small, middling, large = (
        np.array([last_number(live, eta, losses) for losses in ("opponent", "random")])
        for eta in (0.01, 0.17, 30)
    )
    assert large[0] > 99 and large[1] < middling[1]
    assert middling.max() < 8.4 < small[1]


def test_labels_fill_their_crescents_unless_the_graph_is_wrong():
    live = further.spreading_labels()
    few, enough, many = (int(title(live, 100, k).split("%")[0]) for k in (3, 8, 30))
    assert enough == 100 and max(few, many) < 60


def test_the_agent_settles_for_the_near_prize_until_it_explores():
    live = further.explore()
    for epsilon, worth in [(0.1, 0.81), (1.0, 4.3)]:
        title(live, epsilon)
        for _ in range(80):
            live.player.advance()
        assert last_number(live, epsilon) == worth
