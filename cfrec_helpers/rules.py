"""What a setting may be. A model states the rule as the setting's annotation: `k: Neighbors = 20`."""

import math
from functools import partial
from numbers import Integral, Real
from typing import Annotated, Any, Literal


def check_count(name: str, value: Any, smallest: int = 1, hint: str = "") -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < smallest:
        raise ValueError(f"{name} must be a whole number from {smallest} up{hint}, not {value!r}.")
    return int(value)


def check_number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    if not isinstance(value, int | float | Real) or not math.isfinite(value):
        raise ValueError(f"{name} must be a number, not {value!r}.")
    if not low <= float(value) <= high:
        allowed = f"{low} or more" if high == math.inf else f"from {low} to {high}"
        raise ValueError(f"{name} must be {allowed}, not {value!r}.")
    return value  # type: ignore[return-value]


def check_choice(choices: tuple[Any, ...], name: str, value: Any) -> Any:
    value = "none" if value is None and "none" in choices else value
    if value not in choices:
        allowed = "True or False" if choices == (True, False) else f"one of {list(choices)}"
        raise ValueError(f"{name} must be {allowed}, not {value!r}.")
    return value


def check_neighbors(name: str, value: Any) -> int | None:
    if value is None or value == math.inf:  # as a table from cf.sweep holds it
        return None
    whole = int(value) if isinstance(value, float) and value.is_integer() else value
    return check_count(name, whole, hint=", or None for all neighbors")


Count = Annotated[int, check_count]
Seed = Annotated[int, partial(check_count, smallest=0)]
Neighbors = Annotated[int | None, check_neighbors]
Number = Annotated[float, check_number]
NumberOrNone = Annotated[float | None, lambda name, value: value if value is None else check_number(name, value)]
NotNegative = Annotated[float, partial(check_number, low=0)]
Positive = Annotated[float, partial(check_number, low=1e-6)]
Penalty = Annotated[float, lambda name, value: value if value == math.inf else check_number(name, value, low=0)]
Share = Annotated[float, partial(check_number, low=0, high=1)]
Switch = Literal[True, False]
