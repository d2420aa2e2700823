import numpy as np
import pytest

from beamscout.reproduce import align
from beamscout.reproduce.align import tables
from beamscout.reproduce.align.cases import MODELS, Outcome


@pytest.fixture(scope="module")
def study():
    return align.run(3, lambda done, total: None, repeats=1)


@pytest.fixture(scope="module")
def rows(study):
    return {row.name: row for row in study.rows}


@pytest.mark.parametrize("table", ["table3", "table7"])
def test_point_targets_are_near_the_papers(rows, table):
    for policy in tables.PUBLISHED[table]:
        row = rows[f"{table}/point/{policy}"]
        # Five trials, against the whole study's 75, need a little more than its 5%.
        assert row.ours == pytest.approx(row.paper, rel=0.06)
        assert row.low <= row.ours <= row.high


@pytest.mark.parametrize("table", ["table3", "table4"])
def test_the_radar_leads_random_trails_and_a_car_costs_most(rows, table):
    for model in MODELS:
        ours = {name: rows[f"{table}/{model}/{name}"].ours for name in tables.PUBLISHED[table]}
        ranked = sorted(ours, key=ours.get)
        assert (ranked[0], *ranked[-2:]) == ("random", "ucb-isac", "oracle")
    assert rows[f"order/{table}/pedestrian-over-car"].ours > 0


def test_table_7s_arithmetic_gives_the_papers_value_from_its_own_table_3():
    errors, share = np.full((1, 2000), 1 - 0.822), np.ones((1, 2000))
    names = tables.CHOICE_S
    outcome = Outcome(dict.fromkeys(names, errors), dict.fromkeys(names, share), np.ones(1), None)
    assert tables.timed_throughputs(outcome, 32)["ucb"] == pytest.approx(6.02, abs=0.01)


def test_every_figure_draws(study):
    assert list(study.figures) == [f"figure{number}" for number in (4, 7, 8, 9, 10)]
    for draw in study.figures.values():
        assert all(axes.lines for axes in draw().axes)
