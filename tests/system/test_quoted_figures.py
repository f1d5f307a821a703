"""Results that lessons 14 and 17 quote but are too slow to compute, repeated with the lessons' own models."""

import numpy as np
import pytest

import cfrec_helpers as cf
from cfrec_course.definitions import needed_for, run, statements_of
from cfrec_course.notebooks import chosen_lessons, read_lesson, without_claims


def from_lesson(number, *names, data="ml-latest-small"):
    """The values that a lesson gives to these names, with only the code that they need run."""
    if not cf.has_data(data):
        pytest.skip(f"needs {data}: see docs/data.md")
    cells = without_claims(read_lesson(*chosen_lessons([number]))).cells
    sources = [cell.source for cell in cells if cell.cell_type == "code" and "%%needs" not in cell.source]
    statements = statements_of("\n".join(sources).replace('DATASET = "ml-latest-small"', f'DATASET = "{data}"'))
    needed = [each for name in names for each in needed_for(name, statements)]
    namespace = {}
    run([each for each in statements if each in needed], namespace)
    return [namespace[name] for name in names]


def test_longer_training_closes_half_of_bprs_distance_to_als():
    BPR, train, validation = from_lesson("14", "BPR", "train", "validation")
    models = [BPR(l2=0.03, rate=0.05), BPR(rate=0.02, passes=150), cf.ALS(factors=32, l2=20, confidence=4)]
    short, long, als = [cf.evaluate(model.fit(train), validation).ndcg for model in models]
    assert 0.4 < (long - short) / (als - short) < 0.6


def test_hard_negatives_bring_almost_no_gain_on_ml_100k():
    HardBPR, train, validation = from_lesson("14", "HardBPR", "train", "validation", data="ml-100k")
    models = [HardBPR(l2=0.03, rate=0.05, draws=draws) for draws in (1, 2, 4)]  # the contest's choice there too
    one, *more = [cf.evaluate(model.fit(train), validation).ndcg for model in models]
    assert np.allclose(more, one, atol=0.003)


def test_the_gain_from_layers_is_small_with_other_random_starts():
    LightGCN, known, test = from_lesson("17", "LightGCN", "known", "test")
    gains = []
    for seed in (1, 2, 3):
        network = LightGCN(layers=3, rate=0.3, l2=0.04, seed=seed).fit(known)
        no_layers = LightGCN(layers=0, rate=0.05, l2=0.4, seed=seed).fit(known)
        gains.append(cf.compare(network, no_layers, test, metrics="ndcg").loc["ndcg"])
    assert all(0 < gain["difference"] < 0.0105 for gain in gains)
    assert sum(gain.low < 0 for gain in gains) == 1


def test_layers_bring_no_gain_on_ml_100k():
    network, no_layers, test = from_lesson("17", "network", "no_layers", "test", data="ml-100k")
    gain = cf.compare(network.model, no_layers.model, test, metrics="ndcg").loc["ndcg"]
    assert gain.low < 0 < gain.high and abs(gain["difference"]) < 0.002
