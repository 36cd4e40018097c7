"""The demos show what the lesson tells the reader to look for."""

import numpy as np
import pytest

from mlcourse_lib.demos import Pointer, clustering


def drag(live, start, end):
    live.point(live.axes[0], Pointer("down", *start), Pointer("move", *end), Pointer("up", *end))


def play(live):
    """The curve in the right-hand panel, once the run has ended."""
    while not live.player.finished:
        live.player.step()
    best, curve = live.axes[1].lines[:2]
    return np.asarray(curve.get_ydata()), best.get_ydata()[0]


def test_k_means_is_stuck_until_a_spare_centre_is_moved():
    live = clustering.place_centres()
    inertias, best = play(live)
    assert np.all(np.diff(inertias) <= 0)
    assert inertias[-1] > 3 * best
    drag(live, (-2, 3.2), (0.5, 0.2))
    assert play(live)[0][-1] == pytest.approx(best)


def test_each_k_means_plus_plus_start_is_new_and_depends_only_on_the_controls():
    live = clustering.place_centres()
    kind, seed = live.controls
    (rings,) = live.movable.values()
    bad = rings.xy.copy()
    kind.value = True
    starts = []
    for number in (0, 1, 2, 0):
        seed.value = number
        starts.append(frozenset(map(tuple, rings.xy)))
        inertias, best = play(live)
        assert inertias[-1] == pytest.approx(best)
    # The site replays controls in any order, so a seed must always give the same start.
    assert len(set(starts)) == 3 and starts[0] == starts[-1]
    drag(live, rings.xy[0], (0, 3))
    assert rings.xy[0] == pytest.approx([0, 3], abs=0.01)
    kind.value = False
    assert np.array_equal(rings.xy, bad) and seed.disabled


def test_em_crosses_a_plateau_unless_it_starts_in_the_clumps():
    live = clustering.em_ellipses()
    slow, best = play(live)
    assert slow[12] - slow[2] < 0.02
    drag(live, (2, 85), (2, 55))
    drag(live, (4.4, 58), (4.3, 80))
    quick, _ = play(live)
    assert len(quick) < 10
    assert [slow[-1], quick[-1]] == pytest.approx([best, best], abs=1e-3)


def test_single_linkage_peels_off_loners():
    live = clustering.cut_dendrogram()
    assert live.axes[1].get_title() == "K = 3; the largest holds 36 of 86"
    live.controls[0].value = "single"
    drag(live, (40, 0.8), (40, 0.42))
    assert live.axes[1].get_title() == "K = 4; the largest holds 83 of 86"
