"""Every model and option against a plain dense statement of its formula."""

import itertools

import dense
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy import sparse
from tables import kind, random_ratings

import cfrec_helpers as cf
from cfrec_helpers import engine
from cfrec_helpers.models import rating_knn


def variants(model, **options):
    return [model(**dict(zip(options, values))) for values in itertools.product(*options.values())]


BOTH, SIDES, SIMILARITIES = [False, True], ["history", "candidate"], ["cosine", "jaccard"]
MODELS = [
    cf.MostPopular(),
    *variants(cf.ItemCF, k=[3, None], similarity=SIMILARITIES, iuf=BOTH, neighbors_of=SIDES),
    *variants(cf.ItemCF, k=[4], alpha=[0.2, 0.8], normalize=BOTH, neighbors_of=SIDES),
    *variants(cf.ItemCF, k=[1], shrink=[2.5], similarity=SIMILARITIES, use_ratings=BOTH),
    *variants(cf.UserCF, k=[3, None], similarity=SIMILARITIES, iif=BOTH),
    *variants(cf.UserCF, k=[1, 5], shrink=[2.5], similarity=SIMILARITIES, use_ratings=BOTH),
    *variants(cf.ResourceAllocation, lam=[0, 0.3, 1], beta=[0, -0.8], redundancy=[0, -0.75]),
    *variants(cf.RP3beta, k=[4, None], alpha=[1, 0.6], beta=[0, 0.7], neighbors_of=SIDES),
    *variants(cf.EASE, l2=[4], user_discount=[0, 0.5], popularity_l2=[0, 1.2]),
]
SHAPES = {"tall": (60, 25, 500), "wide": (14, 45, 200), "very sparse": (150, 170, 330)}


@pytest.mark.filterwarnings("ignore:.*empty list")
@pytest.mark.parametrize("shape", [*SHAPES.values(), (150, 12, 400)], ids=[*SHAPES, "few items"])
@pytest.mark.parametrize("model", MODELS, ids=kind)
def test_lists_follow_the_formula(model, shape):
    ratings = random_ratings(1, *shape)
    a, r, users, items = dense.matrices(ratings)
    scores = getattr(dense, kind(model))(model, a, r) * (1 - a)
    rows = [(u, j) for u in range(len(a)) for j in dense.largest(scores[u], 7) if scores[u, j] > 1e-10]
    lists = model.fit(ratings).recommend(n=7)
    assert list(zip(lists.user_id, lists.item_id)) == [(users[u], items[j]) for u, j in rows]
    assert np.allclose(lists.score, [scores[cell] for cell in rows], rtol=1e-9, atol=1e-13)
    assert (lists["rank"] == lists.groupby("user_id").cumcount() + 1).all()


@pytest.mark.parametrize(
    "model",
    variants(
        cf.RatingKNN,
        between=["users", "items"],
        similarity=["pearson", "cosine", "msd", "likes"],
        center=["none", "mean", "baseline"],
        k=[3],
        like_above=[1.0],
    )
    + variants(cf.RatingKNN, between=["users", "items"], k=[None, 2], shrink=[0, 5], min_overlap=[1, 3])
    + variants(cf.RatingKNN, similarity=["likes", "msd"], shrink=[3], like_above=[2.5]),
    ids=kind,
)
def test_predictions_follow_the_formula(model):
    ratings = random_ratings(2, 14, 19, 170)
    a, r, users, items = dense.matrices(ratings)
    stars, fallback = dense.RatingKNN(model, a, r)
    cells = pd.MultiIndex.from_product([users, items]).to_frame(index=False).sample(frac=1, random_state=0)
    predicted = model.fit(ratings).predict(cells)
    assert predicted.index.equals(cells.index)
    assert np.allclose(predicted.sort_index().prediction, stars.ravel())
    assert (predicted.sort_index().fallback == fallback.ravel()).all()
    best = [items[j] for u in range(len(a)) for j in dense.largest(np.where(a[u], -99, stars[u]), 3)]
    assert model.recommend(n=3).item_id.tolist() == best


def test_the_bias_baseline_follows_the_formula():
    ratings = random_ratings(3)
    a, r, users, items = dense.matrices(ratings)
    model = cf.BiasBaseline(user_penalty=2, item_penalty=4, passes=3).fit(ratings)
    predicted = model.predict(pd.MultiIndex.from_product([users, items]).to_frame(index=False))
    assert np.allclose(predicted.prediction, dense.baseline(a, r, 2, 4, 3).ravel())


def test_similar_items_and_users_are_not_cut_off_at_k():
    ratings = random_ratings(4)
    a, _, users, items = dense.matrices(ratings)
    w = dense.pruned(dense.column_similarity(a, "cosine", False, 0, alpha=0.7), None)[2]
    found = cf.ItemCF(2, alpha=0.7, neighbors_of="candidate").fit(ratings).similar_items(items[2], n=6)
    assert found.item_id.tolist() == items[dense.largest(w, 6)].tolist()
    assert np.allclose(found.similarity, np.sort(w)[::-1][:6])
    w = dense.pruned(dense.column_similarity(a.T, "cosine", False, 0), None)[2]
    assert cf.UserCF(2).fit(ratings).similar_users(users[2], n=6).user_id.tolist() == list(users[dense.largest(w, 6)])


@pytest.mark.parametrize("between", ["users", "items"])
def test_rating_neighbors_are_pandas_correlations(between):
    ratings = random_ratings(5, rows=500)
    stars = ratings.pivot(index="user_id", columns="item_id", values="rating")
    correlations = (stars.T if between == "users" else stars).corr().iloc[0, 1:]
    model = cf.RatingKNN(between=between).fit(ratings)
    found = getattr(model, f"similar_{between}")(correlations.name, n=100)
    assert np.allclose(found.similarity, correlations[correlations > 1e-9].sort_values(ascending=False))


@pytest.mark.parametrize("seed", range(40))
def test_the_engine_keeps_each_rows_largest_through_heavy_ties(seed):
    dice = np.random.default_rng(seed)
    width, k, density = (
        dice.choice([1, 7, 33, 700, 5000]),
        dice.choice([1, 2, 10, 160, 900]),
        dice.choice([0.01, 0.4]),
    )
    left = dice.integers(0, 2, (9, 6))
    right = dice.integers(-1, dice.choice([2, 4, 1000]), (6, width)) * (dice.random((6, width)) < density)
    drop = dice.random((9, width)) < 0.1
    product = (left @ right * ~drop).clip(0)
    wanted = np.zeros_like(product)
    for row, out in zip(product, wanted):
        out[dense.largest(row, k)] = row[dense.largest(row, k)]
    got = engine.top_product(sparse.csr_array(left * 1.0), sparse.csr_array(right * 1.0), k, sparse.csr_array(drop))
    assert (got.toarray() == wanted).all() and got.nnz == np.count_nonzero(wanted)


@pytest.mark.parametrize("model", variants(cf.NextItem, decay=[0, 0.7], window=[1, 4, 99], alpha=[0.3]), ids=repr)
def test_next_item_follows_the_formula(model):
    ratings = random_ratings(6)
    a, _, users, items = dense.matrices(ratings)
    w, votes, d = np.zeros((len(items), len(items))), np.zeros_like(a), a.sum(axis=0)
    for user, rows in ratings.sort_values("timestamp", kind="stable").groupby("user_id"):
        seen = items.get_indexer(rows.item_id)
        for (t, i), (later, j) in itertools.combinations(enumerate(seen), 2):
            w[i, j] += (later - t <= model.window) * model.decay ** (later - t - 1) / (d[i] ** 0.7 * d[j] ** 0.3)
        for age, i in enumerate(seen[::-1][: model.window]):
            votes[users.get_loc(user), i] = model.decay**age
    scores = pd.DataFrame(votes @ w * (1 - a), users, items).stack()
    lists = model.fit(ratings).recommend(n=99).set_index(["user_id", "item_id"]).score
    assert np.allclose(model.weights(), w) and np.allclose(lists.sort_index(), scores[scores > 0])
    assert_frame_equal(model.recommend_for(items[seen]), model.recommend(user).drop(columns="user_id"))
    assert model.explain(user, lists[user].index[0]).contribution.sum() == pytest.approx(lists[user].iloc[0])


@pytest.mark.parametrize("confidence", [0.5, 1, 3, 40])
def test_als_ends_where_its_loss_is_flat(confidence):
    ratings = random_ratings(7)
    a, _, users, items = dense.matrices(ratings)
    model = cf.ALS(factors=5, l2=1.5, confidence=confidence, passes=300).fit(ratings)
    x, y = model.user_factors, model.item_factors
    errors = np.where(a, confidence, 1) * (x @ y.T - a)
    assert abs(x).max() > 0.1
    assert abs(errors @ y + 1.5 * x).max() < 1e-3 and abs(errors.T @ x + 1.5 * y).max() < 0.005 * confidence
    lists = model.recommend(n=3)
    assert np.allclose(lists.score, (x @ y.T)[users.get_indexer(lists.user_id), items.get_indexer(lists.item_id)])


def test_stored_similarities_change_nothing(monkeypatch):
    ratings, model = random_ratings(8, 150, 140, 3000), cf.RatingKNN(between="items", k=9)
    stored = model.fit(ratings).pruned(5)
    monkeypatch.setattr(rating_knn, "MOST_STORED", 0)
    anew = model.with_settings(k=5).fit(ratings)
    assert stored.S is not None and anew.S is None
    for users in None, 10:
        assert_frame_equal(stored.recommend(users), anew.recommend(users), check_exact=True)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_sweep_that_shares_work_equals_one_fit_at_a_time(shape):
    train, test = cf.split_per_user(random_ratings(9, *SHAPES[shape]))
    for model, grid in [
        (cf.EASE(), {"user_discount": [0, 0.5], "l2": [1, 9]}),
        (cf.ResourceAllocation(), {"lam": [1, 0.4], "redundancy": [0, -0.5, -0.9]}),
    ]:
        for row in cf.sweep(model, train, test, **grid).to_dict("records"):
            alone = model.with_settings(**{name: row[name] for name in grid}).fit(train)
            assert row["ndcg"] == cf.evaluate(alone, test).ndcg
