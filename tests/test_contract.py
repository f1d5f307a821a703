"""A model of one's own gets all that ours get, and never a wrong number in silence."""

import copy
import dataclasses
import functools
import inspect
import pickle
import threading
from typing import ClassVar, Literal

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from tables import as_newcomer, every_model, kind, random_ratings, table

import cfrec_helpers as cf

RATINGS = random_ratings(0, 60, 50, 900)
TRAIN, TEST = cf.split_random(RATINGS)
TOY = cf.toy_ratings()


def scoring(score):
    return type("Mine", (cf.Recommender,), {"score": score})()


class LikesOnly(cf.ItemCF):
    def fit(self, ratings):
        self.fits = getattr(self, "fits", 0) + 1
        return super().fit(ratings[ratings.rating > ratings.rating.median()])


class Reversed(cf.ItemCF):
    def scores(self, histories):
        return 100 - super().scores(histories).toarray()


class Squared(cf.ItemCF):
    def learn(self):
        super().learn()
        self.W = self.W.power(2)


class LearnsInFit(cf.Recommender):
    k = 3

    def fit(self, ratings):
        self.counts = ratings.item_id.value_counts() % (self.k or 99)
        super().fit(ratings)

    def score(self, seen):
        return self.counts


class Caches(cf.Recommender):
    k = 3
    lazy = None
    memo: dict = {}  # noqa: RUF012 (as a learner writes it)

    @functools.cached_property
    def counts(self):
        return self.train.item_id.value_counts() % (self.k or 99)

    @functools.cache  # noqa: B019
    def remembered(self):
        return self.counts

    def score(self, seen):
        if self.lazy is None:
            self.lazy = self.memo.setdefault("counts", self.remembered())
        return self.lazy


class Derives(cf.Recommender):
    def __init__(self, k=3):
        self.modulus, self.tables = k or 99, []

    def learn(self):
        self.tables.append(self.train)
        self.top = self.scores = self.A = self.items = pd.concat(self.tables).item_id.value_counts() % self.modulus

    def score(self, seen):
        return self.scores


@dataclasses.dataclass
class AsDataclass(cf.Model):
    k: int = 3

    def scores(self, histories):
        return self.item_degrees % (self.k or 99)


class Forwards(cf.UserCF):
    def __init__(self, *args, note="", **settings):
        super().__init__(*args, **settings)
        self.note = note


class Unseeded(cf.Model):
    def learn(self):
        self.values = np.random.default_rng().random(len(self.items))

    def scores(self, histories):
        return self.values


class ShrinksWithK(cf.ItemCF):
    def __init__(self, k=3):
        super().__init__(k=k, shrink=5 * (k or 99))


class UsesOurNames(cf.Recommender):
    k = 3
    top = block_size = 50

    def pruned(self, counts):
        return counts % (self.k or 99)

    def score(self, seen):
        return self.pruned(self.train.item_id.value_counts()).nlargest(self.top)


OWN = [LikesOnly, Reversed, Squared, LearnsInFit, Caches, Derives, AsDataclass, Forwards, ShrinksWithK, UsesOurNames]
each_own = pytest.mark.parametrize("Own", OWN)


@each_own
def test_sweeping_a_used_model_equals_fresh_fits_one_by_one(Own):
    used = Own().fit(RATINGS)
    used.recommend()
    swept = cf.sweep(used, TRAIN, TEST, k=[2, 7, None], metrics=["ndcg", "coverage"])
    alone = pd.DataFrame([cf.evaluate(Own(k=k).fit(TRAIN), TEST) for k in (2, 7, None)])
    assert_frame_equal(swept[["ndcg", "coverage"]], alone[["ndcg", "coverage"]])
    assert swept.ndcg.nunique() == 3


@each_own
def test_nothing_outlives_a_new_setting_or_new_data(Own):
    model = Own().fit(RATINGS)
    model.recommend()
    assert_frame_equal(model.fit(TRAIN).recommend(), Own().fit(TRAIN).recommend())
    model.k = 7
    with pytest.raises(RuntimeError, match="a setting has changed"):
        model.recommend()
    assert_frame_equal(model.fit(TRAIN).recommend(), Own(k=7).fit(TRAIN).recommend())


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
@pytest.mark.parametrize("Own", [*OWN, Unseeded])
def test_a_copy_is_the_same_model(Own, duplicate):
    model = Own().fit(TRAIN)
    model.label = "mine"
    other = duplicate(model)
    assert other.label == "mine" and repr(other) == repr(model) and getattr(other, "fits", 1) == 1
    assert_frame_equal(other.recommend(), model.recommend())
    other.fit(TEST)
    assert len(model.train) != len(other.train)


def test_our_pickles_hold_no_other_columns():
    assert b"ana@example" not in pickle.dumps(cf.ItemCF().fit(TOY.assign(email="ana@example.org")))


def test_a_blend_keeps_nothing_of_its_parts_earlier_fits():
    assert b"Casablanca" not in pickle.dumps(cf.Blend(cf.ItemCF().fit(TOY), cf.MostPopular()).fit(TRAIN))


def test_a_newcomer_never_passes_for_the_last_user():
    model = type("Mine", (cf.Model,), {"scores": lambda self, people: self.A.toarray()[people.rows]})().fit(TOY)
    with pytest.raises(IndexError):
        model.recommend_for(["Alien"])


def test_row_order_is_not_taken_for_time_unasked():
    with pytest.raises(ValueError, match="timestamp=range"):
        cf.NextItem().fit(TOY)


def test_a_subclass_that_changes_the_scores_changes_the_lists():
    plain = cf.ItemCF(2).fit(TOY).recommend("Ana").item_id.tolist()
    assert Reversed(2).fit(TOY).recommend("Ana").item_id.tolist() == plain[::-1]


def test_a_fit_cannot_be_pruned_to_a_larger_k():
    for k in 6, None:
        with pytest.raises(ValueError, match="Fit again"):
            cf.ItemCF(5).fit(TRAIN).pruned(k)


def test_an_interrupted_fit_leaves_nothing():
    def learn(self):
        self.half = 1
        raise KeyboardInterrupt

    model = type("Mine", (cf.Recommender,), {"learn": learn})()
    with pytest.raises(KeyboardInterrupt):
        model.fit(TOY)
    assert not hasattr(model, "half")
    with pytest.raises(RuntimeError, match="not fitted"):
        model.recommend()


def test_rows_by_position_never_pass_for_user_ids():
    model = scoring(lambda self, seen: (self.seen() @ (self.seen().T @ self.seen())).reset_index(drop=True))
    with pytest.raises(ValueError, match="label its result by user_id"):
        model.fit(TRAIN.assign(user_id=TRAIN.user_id.rank(method="dense").astype(int))).recommend(1)


def test_settings_rules_and_repr():
    class Mine(cf.ItemCF):
        k = 5
        side: Literal["left", "right"] = "left"
        VERSION: ClassVar[int] = 1

    assert repr(Mine(similarity="jaccard")).startswith("Mine(k=5, similarity='jaccard', iuf=False")
    assert list(inspect.signature(Mine).parameters)[-2:] == ["neighbors_of", "side"]
    for bad in {"similarity": "pearson"}, {"side": "up"}, {"k": 0}:
        with pytest.raises(ValueError, match="must be"):
            Mine(**bad)
    with pytest.raises(ValueError, match="one of"):
        type("Bad", (cf.ItemCF,), {"similarity": "pearson"})()
    for Own in Mine, Forwards, Caches:
        with pytest.raises(TypeError, match="kk"):
            Own(kk=1)
    assert repr(Derives(4)) == "Derives(k=4)" and Forwards(7, note="x").with_settings(iif=True).k == 7


def test_a_wrapped_model_that_warm_starts_does_not_leak():
    class Library:
        def __init__(self):
            self.items = []

        def fit(self, items):
            self.items += items

    class Wrapper(cf.Recommender):
        def __init__(self, inner):
            self.inner = inner

        def learn(self):
            self.inner.fit(self.train.item_id.tolist())

        def score(self, seen):
            return pd.Series(self.inner.items).value_counts()

    swept = cf.sweep([Wrapper(Library()).fit(RATINGS), cf.MostPopular()], TRAIN, TEST)
    assert swept.ndcg[0] == swept.ndcg[1]


def test_a_fit_that_forgets_its_parent_is_told():
    with pytest.raises(TypeError, match=r"super\(\).fit"):
        type("Mine", (cf.Recommender,), {"fit": lambda self, ratings: self})().fit(TOY).recommend()


def test_stars_and_order_reach_a_model_for_users_and_newcomers():
    got = {}

    def score(self, seen, age, stars):
        got.update(age=age.iloc[0].dropna().to_dict(), stars=stars.iloc[0].dropna().to_dict())
        return seen

    ratings = table(a={"x": 0, "y": 4, "z": 2}, b="w").assign(timestamp=[5, 1, 5, 0])
    model = scoring(score).fit(ratings)
    model.recommend("a")
    assert got == {"age": {"y": 2, "x": 1, "z": 0}, "stars": {"x": 0, "y": 4, "z": 2}}
    model.recommend_for({"z": 1, "w": 5})
    assert got == {"age": {"z": 1, "w": 0}, "stars": {"z": 1, "w": 5}}
    with pytest.raises(TypeError, match="dict of item → rating"):
        model.recommend_for(["z"])


@pytest.mark.parametrize("model", [*every_model(), cf.NextItem(), Caches()], ids=kind)
def test_a_newcomers_stars_are_used_or_refused(model):
    low, high = ({100: stars, 103: 2, 106: 1} for stars in (-1, 4))
    model.fit(TRAIN)
    if isinstance(as_newcomer(model, low), dict):
        assert not model.recommend_for(low).equals(model.recommend_for(high))
    else:
        with pytest.raises(TypeError, match="ignores a newcomer's stars"):
            model.recommend_for(low)


def test_a_series_is_read_as_meant_or_refused():
    ratings = RATINGS.assign(item_id=RATINGS.item_id.rank(method="dense").astype(int))
    model = cf.ItemCF(use_ratings=True).fit(ratings)
    stars = pd.Series({26: 5, 11: 4})
    for unclear in stars, stars.rename("rating"), pd.Series({26: 5, 999: 4}), pd.Series([5, 4], name="rating"):
        with pytest.raises(TypeError, match="to_dict"):
            model.recommend_for(unclear)
    assert_frame_equal(model.recommend_for(stars.rename_axis("item_id")), model.recommend_for({26: 5, 11: 4}))
    for ids in stars.rename("item_id"), pd.Series([5, 4]):
        assert_frame_equal(model.recommend_for(ids), model.recommend_for([5, 4]))
    for filters in ratings.item_id.value_counts(), ratings.item_id > 3, ratings:
        with pytest.raises(TypeError, match="ids"):
            model.recommend(among=filters)


def test_an_item_that_nobody_rated_is_a_candidate():
    model = scoring(lambda self, seen: pd.Series({"new": 3, "x": 2, "also new": 3, "y": 1})).fit(table(a="x", b="xy"))
    assert model.recommend("a").item_id.tolist() == ["also new", "new", "y"]
    assert model.recommend_for(["y"], among=["new", "y", "unheard of"]).item_id.tolist() == ["new"]
    result = cf.evaluate(model, table(a=["new"]), n=2)
    assert (result.mrr, result.unreachable, result.coverage) == (0.5, 1, 0.5) and result.notna().sum() == len(
        result
    ) - 1
    assert cf.ranking_score(model, table(a=["new"])) == 0.5


@pytest.mark.filterwarnings("ignore:.*empty list")
@pytest.mark.parametrize("model", [*every_model(), cf.NextItem(), Caches()], ids=kind)
def test_filters_apply_before_the_top_n(model):
    among, exclude = RATINGS.item_id.unique()[::2], [100, 103, 106, -1]
    everything = model.fit(TRAIN).recommend(n=999)
    wanted = everything[everything.item_id.isin(among) & ~everything.item_id.isin(exclude)].groupby("user_id").head(3)
    got = model.recommend(n=3, among=among, exclude=exclude)
    assert_frame_equal(got.drop(columns="rank"), wanted.drop(columns="rank").reset_index(drop=True))
    assert model.recommend(among=[]).empty


@pytest.mark.parametrize(
    "score",
    [
        lambda self, seen: (seen @ seen.T) @ seen,
        lambda self, seen: seen.sum(),
        lambda self, seen: seen @ (seen.T @ seen),
        lambda self, seen: (seen @ self.seen().T @ self.seen()).rank(),
    ],
)
@pytest.mark.parametrize("ratings", [TOY, TRAIN], ids=["toy", "random"])
def test_scores_that_depend_on_who_else_is_asked_are_refused(score, ratings):
    with pytest.raises(ValueError, match=r"self\.seen\(\)"):
        scoring(score).fit(ratings).recommend(ratings.user_id.iloc[0])


@pytest.mark.parametrize(
    "score",
    [
        lambda self, seen: np.random.default_rng().random(seen.shape),
        lambda self, seen: (paths := seen @ self.seen().T @ self.seen()) / paths.max().max(),
        lambda self, seen: self.seen() @ (self.seen().T @ self.seen()),
    ],
)
def test_harmless_ways_to_score_are_not_refused(score):
    assert len(scoring(score).fit(TRAIN).recommend(n=2)) == 2 * TRAIN.user_id.nunique()


@pytest.mark.parametrize("seed", range(5))
def test_extreme_scores_give_a_list(seed):
    extremes = [-np.finfo(float).max, np.finfo(float).max, np.inf, -np.inf, np.nan, 0, 1e-310, -1]
    values = pd.Series(np.random.default_rng(seed).choice(extremes, 400)).rename_axis("item_id")
    model = scoring(lambda self, seen: values).fit(table(a=[0]))
    wanted = values[1:][values[1:] > -np.inf].sort_values(ascending=False, kind="stable")
    for n in 1, 20, 399:
        assert model.recommend("a", n).item_id.tolist() == wanted.index[:n].tolist()


@pytest.mark.parametrize("model", [cf.ItemCF(), cf.UserCF(), cf.EASE(), cf.RatingKNN()], ids=kind)
def test_one_thread_may_refit_while_another_recommends(model):
    tables = [TOY, random_ratings(1, 300, 400, 4000)]
    wanted = [model.fit(each).recommend() for each in tables]
    refitting = threading.Thread(target=lambda: [model.fit(each) for each in tables * 10])
    refitting.start()
    while refitting.is_alive():
        assert any(map(model.recommend().equals, wanted))


def test_a_matrix_of_the_wrong_shape_is_an_error():
    model = cf.ItemCF().fit(TRAIN)
    model.W = model.W[:5, :5]
    with pytest.raises(ValueError, match="shape"):
        model.recommend()


@pytest.mark.parametrize("model", every_model(), ids=kind)
def test_a_huge_n_lists_everything(model):
    for n in 2**31 - 1, np.int32(2**31 - 1), 10**20:
        assert_frame_equal(model.fit(TRAIN).recommend(n=n), model.recommend(n=50))
    assert cf.evaluate(model, TEST, 2**31 - 1).recall == cf.evaluate(model, TEST, 50).recall


@pytest.mark.parametrize("form", ["array", "series", "table"])
def test_a_model_of_ones_own_predicts_ratings(form):
    class ItemMean(cf.Recommender):
        def predict(self, pairs):
            assert "rating" not in pairs
            means = pairs.item_id.map(self.train.groupby("item_id").rating.mean()).fillna(self.train.rating.mean())
            forms = {"array": means.to_numpy(), "series": means[::-1], "table": pairs.assign(prediction=means)[::-1]}
            return forms[form]

    ours = cf.rating_errors(cf.BiasBaseline(user_penalty=np.inf, item_penalty=0).fit(TRAIN), TEST)
    assert cf.rating_errors(ItemMean().fit(TRAIN), TEST)[:3].tolist() == pytest.approx(ours[:3].tolist())
    assert cf.sweep(ItemMean(), TRAIN, TEST).rmse[0] == pytest.approx(ours.rmse)


def test_a_missing_prediction_is_an_error():
    model = type("Mine", (cf.Recommender,), {"predict": lambda self, pairs: pairs.item_id.map({100: 3.0})})()
    with pytest.raises(ValueError, match="fall back"):
        cf.rating_errors(model.fit(TRAIN), TEST)


def test_a_blend_adds_standardized_scores():
    def standardized(model):
        scores = model.fit(TRAIN).recommend(n=999).set_index(["user_id", "item_id"]).score
        return scores.groupby("user_id").transform(lambda own: (own - own.mean()) / own.std(ddof=0))

    first, second = cf.MostPopular(), cf.ALS(3, l2=1)
    got = cf.Blend(first, second, 0.3).fit(TRAIN).recommend(n=999).set_index(["user_id", "item_id"]).score
    assert np.allclose(got, (0.3 * standardized(first) + 0.7 * standardized(second))[got.index])
    swept = cf.sweep(cf.Blend(first, second), TRAIN, TEST, weight=[1, 0])
    assert swept.ndcg.tolist() == [cf.evaluate(model, TEST).ndcg for model in (first, second)]
    assert len(cf.Blend(LikesOnly(), Caches()).fit(TRAIN).recommend([10, 10], n=3)) == 6


def test_the_sparse_matrix_works_in_other_libraries():
    from scipy.sparse.linalg import svds
    from sklearn.decomposition import NMF
    from sklearn.metrics.pairwise import cosine_similarity

    A = cf.MostPopular().fit(TRAIN).A
    plain = pd.crosstab(TRAIN.user_id, TRAIN.item_id).to_numpy()
    assert ((A.T @ A).toarray() == plain.T @ plain).all() and np.allclose(
        cosine_similarity(A), cosine_similarity(plain)
    )
    assert svds(A, 1)[1] == pytest.approx(np.linalg.norm(plain, 2)) and NMF(2).fit(A).components_.any()
