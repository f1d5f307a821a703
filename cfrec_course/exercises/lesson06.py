"""Checks for 06_resource_allocation."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

import cfrec_helpers as cf

from . import Exercise, ModelExercise, generate
from .comparing import same

Amounts = dict[Any, float]
Links = dict[Any, list[Any]]

_SIZE_FOR_THE_BEST = 35  # this sample gets a share of 1, which only the best lam meets, and exactly


def _resource_and_links(rng: Generator, size: int) -> tuple[Amounts, Links]:
    table = generate.seen(rng, size).rename(index="film {}".format, columns="user {}".format)
    links = {giver: row.index[row == 1].to_list() for giver, row in table.iterrows()}
    return {giver: int(rng.integers(1, 9)) / 4 for giver in generate.some(rng, links)}, links


def _received(resource: Amounts, links: Links, divisor: Callable[[Any, Any], int]) -> Amounts:
    shares = [(taker, resource[giver] / divisor(giver, taker)) for giver in resource for taker in links[giver]]
    return pd.DataFrame(shares).groupby(0)[1].sum().to_dict()


def _spread(resource: Amounts, links: Links) -> Amounts:
    return _received(resource, links, lambda giver, taker: len(links[giver]))


def _is_spread(got: Any, wanted: Amounts, resource: Amounts, links: Links) -> bool:
    """A receiver that gets nothing may be left out, or hold 0."""
    nothing = {taker: 0 for takers in links.values() for taker in takers}
    return same(nothing | dict(got.items()), nothing | wanted)


def _scores_and_film(rng: Generator, size: int) -> tuple[pd.Series, int]:
    """Many scores tie, most of all at 0, and some are negative."""
    values = rng.integers(-2, size + 3, size + 1) * (rng.random(size + 1) < 0.7) / 100
    scores = pd.Series(values, generate.ids(rng, size + 1))
    return scores, generate.some(rng, scores.index, 1)[0]


def _rank(scores: pd.Series, film: int, ties: Any = "average") -> float:
    return scores.rank(ascending=False, method=ties)[film]


def _split_lams_and_share(rng: Generator, size: int) -> tuple[pd.DataFrame, pd.DataFrame, list[float], float]:
    """The share is set so that one of the smaller lams falls just short. No precision lands exactly on it."""
    train, validation = cf.split_random(generate.real_ratings(rng, size, 3 * size, among=1000), test_size=0.3)
    lams = generate.some(rng, [1.0, *generate.some(rng, np.arange(16) / 20, 6)], 7)
    precision = _precisions(train, validation, lams).sort_index()
    if size == _SIZE_FOR_THE_BEST:
        return train, validation, lams, 1.0
    just_misses = precision.iloc[rng.integers(4)] / precision.max()
    return train, validation, lams, min(1.0, (10 * round(1000 * just_misses) + 51) / 10_000)


def _precisions(train: pd.DataFrame, validation: pd.DataFrame, lams: list[float]) -> pd.Series:
    models = {lam: cf.ResourceAllocation(lam=lam).fit(train) for lam in lams}
    return pd.Series({lam: cf.evaluate(model, validation)["precision"] for lam, model in models.items()})


def _good_enough(train: pd.DataFrame, validation: pd.DataFrame, lams: list[float], share: float) -> pd.Series:
    precision = _precisions(train, validation, lams)
    return precision[precision >= share * precision.max()]


class _Slip(cf.Recommender):
    """The flow with one step done wrong."""

    lam: float = 1.0
    beta: float = 0.0
    redundancy: float = 0.0
    slip: str = ""

    def score(self, seen: pd.DataFrame) -> ndarray:
        A = self.seen().to_numpy(float)
        d, d_user = A.sum(axis=0), 1 if self.slip == "people" else A.sum(axis=1)
        lam = {"swapped": 1 - self.lam, "no lam": 1}.get(self.slip, self.lam)
        W = (A.T / d_user) @ A / np.outer(d**lam, d ** (1 - lam))
        first = (seen.to_numpy() * d ** (0 if self.slip == "no beta" else self.beta)) @ W
        second = (first * d**self.beta if self.slip == "beta twice" else first) @ W
        return first + {"sign": -1, "one round": 0}.get(self.slip, 1) * self.redundancy * second


def _slip(name: str) -> Any:
    return lambda **settings: _Slip().with_settings(slip=name, **settings)


EXERCISES = {
    "spread_resource": Exercise(
        inputs=_resource_and_links,
        reference=_spread,
        judge=_is_spread,
        examples=[({"Alien": 1}, {"Alien": ["Ana", "Eva"], "Dumbo": ["Ben"]})],
        mistakes={
            "Each link carries the whole amount, so resource multiplies. Divide by the giver's links.": (
                lambda resource, links: _received(resource, links, lambda giver, taker: 1)
            ),
            "This divides by the receiver's links. The giver does the sharing.": (
                lambda resource, links: _received(
                    resource, links, lambda giver, taker: sum(taker in each for each in links.values())
                )
            ),
            "This divides by the number of nodes in links. Divide by the length of the giver's own list.": (
                lambda resource, links: _received(resource, links, lambda giver, taker: len(links))
            ),
            "A second share replaces the first here. Add them up.": (
                lambda resource, links: {t: resource[g] / len(links[g]) for g in resource for t in links[g]}
            ),
            "This gives every giver one unit to share. Use the amount that it holds.": (
                lambda resource, links: _spread(dict.fromkeys(resource, 1), links)
            ),
        },
    ),
    "one_ranking_score": Exercise(
        inputs=_scores_and_film,
        reference=lambda scores, film: _rank(scores, film) / len(scores),
        mistakes={
            "This ranks from the bottom. The highest score has rank 1.": (
                lambda scores, film: _rank(-scores, film) / len(scores)
            ),
            "This is the rank. Divide it by the number of candidates.": _rank,
            "The film wins every tie here, which flatters a model that scores most films 0.": (
                lambda scores, film: _rank(scores, film, "min") / len(scores)
            ),
            "The film loses every tie here. Give it the middle rank of the tie.": (
                lambda scores, film: _rank(scores, film, "max") / len(scores)
            ),
            "This counts only the films ahead. Ranks start at 1, and ties take their middle rank.": (
                lambda scores, film: (scores > scores[film]).mean()
            ),
            "Ties are broken by position here. Give tied films their middle rank.": (
                lambda scores, film: _rank(scores, film, "first") / len(scores)
            ),
            "This rank is half a place too small. A film that is first, with no tie, has rank 1.": (
                lambda scores, film: (_rank(scores, film) - 0.5) / len(scores)
            ),
            "This rank is half a place too large. A film that is first, with no tie, has rank 1.": (
                lambda scores, film: (_rank(scores, film) + 0.5) / len(scores)
            ),
        },
    ),
    "boldest_lam": Exercise(
        inputs=_split_lams_and_share,
        reference=lambda train, validation, lams, share: _good_enough(train, validation, lams, share).index.min(),
        sizes=(20, 25, 30, 35, 40, 50, 70, 120),
        mistakes={
            "This is the most precise lam. Return the smallest one that is precise enough.": (
                lambda *given: _good_enough(*given).idxmax()
            ),
            "This is the largest lam that is precise enough. Return the smallest.": (
                lambda *given: _good_enough(*given).index.max()
            ),
            "This is the first lam that is precise enough, but they may come in any order.": (
                lambda *given: _good_enough(*given).index[0]
            ),
            "This is the last lam that is precise enough, but they may come in any order.": (
                lambda *given: _good_enough(*given).index[-1]
            ),
            "This is a precision. Return the lam that has it.": lambda *given: (
                _good_enough(*given).sort_index().iloc[0]
            ),
        },
    ),
    "MyFlow": ModelExercise(
        reference=cf.ResourceAllocation,
        settings=[
            {},
            {"lam": 0.3},
            {"beta": -0.8},
            {"redundancy": -0.5},
            {"lam": 0.6, "beta": 0.5, "redundancy": -0.7},
        ],
        mistakes={
            "People pass on all that they hold to each film. Divide by each person's degree.": _slip("people"),
            "The exponents are swapped. The film that gives has lam, and the one that receives 1 - lam.": _slip(
                "swapped"
            ),
            "This is ProbS whatever lam is. Use self.lam.": _slip("no lam"),
            "Every film starts with one unit here. Start with its degree to the power self.beta.": _slip("no beta"),
            "beta is applied before each round here. Apply it only at the start.": _slip("beta twice"),
            "The second round is missing. Add self.redundancy times it.": _slip("one round"),
            "redundancy is already negative, so add its term. Subtracting it turns the sign.": _slip("sign"),
        },
    ),
}
