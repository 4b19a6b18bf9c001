import math
import random
from itertools import permutations

import numpy as np
import pytest
from pymcdm.methods import WSM
from pymcdm.normalizations import minmax_normalization

from tests.harness import Agent
from ultimatethinking import Refusal


def decide(agent, weights, rows, kinds=None, **rest):
    kinds = kinds or ["rating"] * len(weights)
    criteria = [{"name": f"c{i}", "weight": w, "kind": kinds[i]} for i, w in enumerate(weights)]
    options = [{"name": "ABCDEFGH"[i], "scores": row} for i, row in enumerate(rows)]
    return agent.call("decision_matrix", criteria=criteria, options=options, **rest)


def dominates(kinds, better, worse):
    pairs = [
        (-a, -b) if k == "cost" else (a, b) for k, a, b in zip(kinds, better, worse, strict=True)
    ]
    return better != worse and all(a >= b for a, b in pairs)


@pytest.mark.filterwarnings("ignore::UserWarning")  # pymcdm remarks on dominant options
@pytest.mark.parametrize("seed", range(30))
def test_scores_agree_with_pymcdm_where_no_option_is_dominated(agent, seed):
    rng = random.Random(seed)
    kinds = rng.choices(("rating", "benefit", "cost"), k=rng.randint(2, 6))
    weights = [rng.uniform(0.1, 5) for _ in kinds]
    rows = [
        [rng.uniform(0, 10) if kind == "rating" else rng.uniform(-50, 900) for kind in kinds]
        for _ in range(rng.randint(2, 7))
    ]
    rows = [row for row in rows if not any(dominates(kinds, other, row) for other in rows)]
    if len(rows) == 1:  # A rival that is better on one criterion and worse on the rest.
        worse = [1 if kind == "cost" else -1 for kind in kinds]
        rows.append(
            [x + step / 1000 for x, step in zip(rows[0], [-worse[0], *worse[1:]], strict=True)]
        )
    scalings = [(lambda x, cost: x / 10) if k == "rating" else minmax_normalization for k in kinds]
    signs = np.array([-1 if kind == "cost" else 1 for kind in kinds])
    expected = 10 * WSM(scalings)(np.array(rows), np.array(weights) / sum(weights), signs)
    reply = decide(agent, weights, rows, kinds)
    by_name = sorted(reply["ranking"], key=lambda each: each["name"])
    assert [each["score"] for each in by_name] == pytest.approx(expected, abs=1e-6)
    assert reply["winner"] == "ABCDEFGH"[expected.argmax()]
    assert reply["margin"] == pytest.approx(np.diff(np.sort(expected))[-1], abs=1e-6)


@pytest.mark.parametrize("seed", range(40))
def test_the_winner_changes_just_past_each_flip_and_nowhere_nearer(agent, seed):
    """Small whole numbers, so that ties, twin options and weights of 0 are common."""
    rng = random.Random(seed)
    kinds = rng.choices(("rating", "benefit", "cost"), k=rng.randint(2, 4))
    weights = [1] + [rng.choice((0, 0.1, 0.3, 1, 2, 7)) for _ in kinds[1:]]
    rows = [[rng.randint(0, 4) for _ in kinds] for _ in range(rng.randint(2, 5))]
    reply = decide(agent, weights, rows, kinds)
    if reply["winner"] is None:
        assert (reply["margin"], reply.get("flips")) == (0, None)
        return
    thresholds = agent.export()["records"][0]["data"].get("thresholds", [])
    flips = list(zip(reply.get("flips", []), thresholds, strict=True))

    for index, weight in enumerate(weights):

        def winner_at(moved, index=index):
            changed = [*weights[:index], max(moved, 1e-9), *weights[index + 1 :]]
            return decide(agent, changed, rows, kinds)["winner"]

        own = [(flip, shown) for flip, shown in flips if flip["criterion"] == f"c{index}"]
        distances = [round(abs(flip["weight"] - weight), 9) for flip, _ in own]
        assert distances == sorted(distances)
        extremes = {1e-11: 1e9, -1e-11: 0}
        for flip, shown in own:
            step = 1e-11 if flip["weight"] > weight else -1e-11
            assert winner_at(flip["weight"] + step) == flip["winner"] != reply["winner"]
            assert winner_at(flip["weight"] - step) == reply["winner"]
            assert winner_at(shown + step) == flip["winner"]
            del extremes[step]
        assert all(winner_at(extreme) == reply["winner"] for extreme in extremes.values())


@pytest.mark.parametrize("seed", range(40))
def test_a_dominated_option_changes_nothing_and_stays_below_its_dominator(agent, seed):
    rng = random.Random(seed)
    kinds = rng.choices(("rating", "benefit", "cost"), k=rng.randint(1, 3))
    weights = [1] + [rng.choice((0, 0.3, 2, 7)) for _ in kinds[1:]]
    rows = [[rng.randint(0, 3) ** (2 if k == "rating" else 5) for k in kinds] for _ in range(6)]
    whole = decide(agent, weights, rows, kinds)
    score = {each["name"]: each["score"] for each in whole["ranking"]}
    for (better, high), (worse, low) in permutations(zip("ABCDEF", rows, strict=True), 2):
        if dominates(kinds, high, low):
            assert list(score).index(better) < list(score).index(worse)
            counts = any(w and a != b for w, a, b in zip(weights, high, low, strict=True))
            assert score[better] > score[worse] or not counts
    criteria = agent.export()["records"][0]["data"]["criteria"]
    for gone in whole.get("dominated", []):
        rest = [
            {"name": n, "scores": row} for n, row in zip("ABCDEF", rows, strict=True) if n != gone
        ]
        part = agent.call("decision_matrix", criteria=criteria, options=rest)
        assert part["ranking"] == [each for each in whole["ranking"] if each["name"] != gone]
        assert (part["winner"], part.get("flips")) == (whole["winner"], whole.get("flips"))


def test_a_hopeless_option_does_not_pick_the_winner(agent):
    rows, kinds = [[1330, 9], [646, 8], [19, 2]], ["cost", "rating"]
    assert decide(agent, [5, 3], rows, kinds)["winner"] == "C"
    assert decide(agent, [5, 3], [*rows, [7123, 1]], kinds)["winner"] == "C"


@pytest.mark.parametrize(
    ("rows", "kind", "scores"),
    [
        ([[100], [120]], "cost", [10, 8]),
        ([[0], [-2]], "benefit", [10, -10]),
        ([[5.000000001], [5]], "rating", [5.000000001, 5]),
        ([[1e-300], [1e17]], "cost", [10, -1e300]),
    ],
)
def test_a_lone_contender_sets_the_scale(agent, rows, kind, scores):
    assert [each["score"] for each in decide(agent, [1], rows, [kind])["ranking"]] == scores


def test_an_option_that_is_worse_only_where_the_weight_is_0_makes_no_tie(agent):
    reply = decide(agent, [1, 0], [[5, 4], [5, 5]])
    assert (reply["winner"], reply["margin"]) == ("B", 0)


def test_a_criterion_flips_in_each_direction_the_nearest_first(agent):
    assert decide(agent, [2, 2, 2], [[7, 6, 6], [10, 3, 3], [2, 7, 7]])["flips"][:2] == [
        {"criterion": "c0", "weight": 0.8, "winner": "C"},
        {"criterion": "c0", "weight": 4, "winner": "B"},
    ]


@pytest.mark.parametrize(
    ("weights", "rows", "threshold"),
    [
        ([1, 13], [[0, 1], [3, 0]], 4.34),
        ([9, 14], [[3, 0], [0, 1]], 4.66),
        ([1, 13], [[0, 2], [3, 1], [5.998, 0]], 4.334),  # C leads from 4.3362.
    ],
)
def test_a_threshold_is_rounded_away_from_the_present_weight(agent, weights, rows, threshold):
    decide(agent, weights, rows)
    assert agent.export()["records"][0]["data"]["thresholds"][0] == threshold


@pytest.mark.parametrize("smallest_power", [0, -300])
def test_a_large_matrix_of_floats_makes_few_long_fractions(agent, monkeypatch, smallest_power):
    """Reducing a fraction of thousands of digits is the slow step, so those are counted."""
    rng = random.Random(1)
    criteria = [{"name": f"c{i}", "weight": rng.random(), "kind": "cost"} for i in range(100)]

    def scores():
        return [rng.random() * 10.0 ** rng.randint(smallest_power, 0) for _ in criteria]

    options = [{"name": f"o{i}", "scores": scores()} for i in range(100)]
    gcd, sizes = math.gcd, []
    monkeypatch.setattr(math, "gcd", lambda a, b: sizes.append(min(abs(a), abs(b))) or gcd(a, b))
    assert agent.call("decision_matrix", criteria=criteria, options=options)["winner"]
    assert sum(size > 10**100 for size in sizes) < 2000
    assert max(sizes).bit_length() < 15_000


def test_decimal_weights_tie_exactly(agent):
    reply = decide(agent, [0.1, 0.2, 0.3], [[1, 1, 0], [0, 0, 1]])
    assert (reply["winner"], reply["margin"]) == (None, 0)


def test_a_narrow_win_has_a_margin(agent):
    assert decide(agent, [1], [[5.000000001], [5]])["margin"] == 1e-9


def test_equal_measurements_score_ten_and_one_option_has_no_margin(agent):
    reply = decide(agent, [1], [[300]], ["cost"])
    assert (reply["ranking"], reply["margin"]) == ([{"name": "A", "score": 10}], None)


def test_dominated_options_are_named_and_twins_are_not(agent):
    rows = [[8, 100], [8, 100], [8, 120], [9, 500]]
    assert decide(agent, [1, 1], rows, ["rating", "cost"])["dominated"] == ["C"]


def test_the_record_holds_the_matrix_with_keyed_scores_in_order(agent):
    agent.call(
        "decision_matrix",
        criteria=["Speed", {"name": "Price", "weight": "2", "kind": "COST"}],
        options=[
            {"name": "x", "scores": {"price": 2, "speed": 1}},
            {"name": "y", "scores": [9, 3]},
            {"name": "z", "scores": [0, 3]},
        ],
    )
    assert agent.export()["records"][0]["data"] == {
        "criteria": [
            {"name": "Speed", "weight": 1, "kind": "rating"},
            {"name": "Price", "weight": 2, "kind": "cost"},
        ],
        "options": [
            {"name": "x", "scores": [1, 2]},
            {"name": "y", "scores": [9, 3]},
            {"name": "z", "scores": [0, 3]},
        ],
        "ranking": [
            {"name": "x", "score": 7},
            {"name": "y", "score": 3},
            {"name": "z", "score": 0},
        ],
        "winner": "x",
        "margin": 4,
        "dominated": ["z"],
        "flips": [
            {"criterion": "Speed", "weight": 2.5, "winner": "y"},
            {"criterion": "Price", "weight": 0.8, "winner": "y"},
        ],
        "scaled": [[1, 10], [9, 0], [0, 0]],
        "thresholds": [2.5, 0.8],
    }


@pytest.mark.parametrize(
    ("weights", "rows", "message"),
    [
        ([1, 1], [[5, 5], [5]], r"options\[1\].scores \(B\) has no score for 'c1'"),
        ([1, 1], [{"c0": 5}], "has no score for 'c1'"),
        ([1, 1], [[5, None]], r"options\[0\].scores\[1\] must be a number"),
        ([1], [{"c0": None}], "must be a number"),
        ([1], [{"c0": 5, "c9": 5}], "'c9', which is no criterion"),
        ([1], [{"c0": 5, "C0": 6}], "more than once"),
        ([1], [[5, 5]], "more scores than there are criteria"),
        ([1], [[11]], "set its kind to benefit or cost"),
        ([0, 0], [[1, 1]], "all have weight 0"),
        ([-1], [[1]], r"criteria\[0\].weight"),
    ],
)
def test_a_faulty_matrix_is_refused_by_field(agent, weights, rows, message):
    with pytest.raises(Refusal, match=message):
        decide(agent, weights, rows)


def test_a_matrix_on_a_fallen_premise_says_so(agent):
    agent.think("Prices are fixed.")
    agent.think("They are not.", refutes=["t1"])
    assert "t1" in decide(agent, [1], [[1], [2]], references=["t1"])["note"]


def test_through_the_server_the_record_of_a_narrow_win_does_not_read_as_a_tie(new_server):
    agent = Agent(new_server())
    assert decide(agent, [1, 1], [[7.334, 7.33], [7.33, 7.332], [1, 1]])["dominated"] == ["C"]
    assert agent.export()["records"][0]["summary"] == "Decision: A wins (A 7.332, B 7.331, C 1)."
