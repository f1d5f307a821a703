"""Pickles and copies. Format 2 holds what the model learned; format 1 held only settings and ratings."""

from typing import Any

import pandas as pd

from .interactions import Interactions

FORMAT = 2


def state_of(model: Any) -> dict[str, Any]:
    with model._turn():
        attributes = {name: value for name, value in vars(model).items() if name not in ("_lock", "_is_busy", "_data")}
        table = None if model._data is None else model.data.table
    if table is not None and model._is_ours():  # other columns may hold what nobody meant to share
        table = table.filter(["user_id", "item_id", "rating", "timestamp"]).reset_index(drop=True)
    return {"format": FORMAT, "attributes": attributes, "ratings": table}


def restore(model: Any, state: dict[str, Any]) -> None:
    if state["format"] > FORMAT:
        raise ValueError("This model was saved by a newer cfrec. Upgrade cfrec to load it.")
    if state["format"] == 1:
        return _restore_format_1(model, state["settings"], state["ratings"])
    vars(model).update(state["attributes"], _data=None if state["ratings"] is None else Interactions(state["ratings"]))


def _restore_format_1(model: Any, stored: dict[str, Any], ratings: dict[str, Any] | None) -> None:
    """A Recommender stored all its attributes. Any other model stored its settings, and has to learn again."""
    parameters = type(model).__signature__.parameters
    is_whole, is_fitted = hasattr(model, "seen"), ratings is not None
    given = {name: value for name, value in stored.items() if name != "train"}
    if not all(name in stored or hasattr(type(model), name) for name in parameters):
        given["_arguments_are_lost"] = True
    elif is_fitted:
        given = {name: stored[name] for name in parameters if name in stored}
    model._start_over(given)
    if is_fitted:
        table = stored["train"] if is_whole else pd.DataFrame(ratings)
        vars(model).update(stored, _data=Interactions(table), _has_learned=True)
        if not is_whole:
            model.learn()
