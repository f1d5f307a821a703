"""How a model is built and copied, so that nothing it has learned outlives a change of setting or of data.

A setting is a class attribute or a parameter of the constructor. A model remembers how it was called, and
starts over from that call whenever a setting changes or it is fitted again.
"""

import copy
import inspect
import threading
from abc import ABCMeta
from collections.abc import Callable
from functools import partial, wraps
from inspect import BoundArguments, Parameter, Signature
from typing import Annotated, Any, ClassVar, Literal, Self, get_args, get_origin

import numpy as np

from ..rules import check_choice

# While one of these runs, other threads wait, and what the model assigns is learned rather than set.
VERBS = ["fit", "learn", "score", "predict", "recommend", "recommend_for", "map_scores", "pruned", "with_settings"]
VERBS += ["explain", "similar_items", "similar_users", "weights"]


def _guarded(verb: Callable[..., Any], name: str) -> Callable[..., Any]:
    def run(self: Any, *args: Any, **kwargs: Any) -> Any:
        vars(self)["_depth"] += 1
        try:
            return verb(self, *args, **kwargs)
        finally:
            vars(self)["_depth"] -= 1

    @wraps(verb)
    def guarded(self: Any, *args: Any, **kwargs: Any) -> Any:
        with self._lock:
            work = partial(run, self, *args, **kwargs)
            return self._fit_afresh(work) if name == "fit" and self._depth == 0 else work()

    guarded.guarded = True  # type: ignore[attr-defined]
    return guarded


class ConfigurableType(ABCMeta):
    """Reads a class's settings and their rules, guards its verbs, and builds its instances."""

    def __init__(cls, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        names: list[str] = []
        constants, cls._rules = set(), {}
        for parent in reversed(cls.__mro__):
            annotations = inspect.get_annotations(parent)
            names += [*(name for name, value in vars(parent).items() if not hasattr(value, "__get__")), *annotations]
            for name, annotation in annotations.items():
                if get_origin(annotation) is ClassVar:
                    constants.add(name)
                elif get_origin(annotation) is Literal:
                    cls._rules[name] = partial(check_choice, get_args(annotation))
                elif get_origin(annotation) is Annotated and callable(rule := get_args(annotation)[1]):
                    cls._rules[name] = rule
        cls._declared = [name for name in dict.fromkeys(names) if name[0] != "_" and name not in constants]
        for name in VERBS:
            if inspect.isfunction(verb := inspect.getattr_static(cls, name, None)) and not hasattr(verb, "guarded"):
                setattr(cls, name, _guarded(verb, name))

    @property
    def __signature__(cls) -> Signature:
        """The constructor's own parameters, and then the class attributes."""
        own = _own_parameters(cls)
        kind = Parameter.KEYWORD_ONLY if own else Parameter.POSITIONAL_OR_KEYWORD
        declared = [
            Parameter(name, kind, default=getattr(cls, name, None)) for name in cls._declared if name not in own
        ]
        return Signature(sorted([*own.values(), *declared], key=lambda parameter: parameter.kind))

    def __call__(cls, *args: Any, **settings: Any) -> Any:
        try:
            call = cls.__signature__.bind(*args, **settings)
        except TypeError as error:
            raise TypeError(f"{cls.__name__}: {error}. It takes {list(cls.__signature__.parameters)}.") from None
        model: Any = cls.__new__(cls)  # type: ignore[call-arg, arg-type]
        model._start_over(call.arguments)
        return model


class Configurable(metaclass=ConfigurableType):
    """Settings in the constructor, a readable repr, and copies that start afresh."""

    _given: dict[str, Any]  # the constructor's arguments, and what was assigned before fitting
    _settings: dict[str, Any]  # every attribute as the constructor left it
    _constructs = True  # False where an old pickle does not tell how the constructor was called
    _has_learned = False
    _lock: Any
    _depth: int  # how many verbs are running

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        model = super().__new__(cls)
        vars(model).update(_lock=threading.RLock(), _depth=0)
        return model

    def __init__(self, *args: Any, **settings: Any) -> None:
        for name, value in (dict(zip(type(self)._declared, args)) | settings).items():
            if name not in type(self)._declared:
                raise TypeError(f"{type(self).__name__} has no setting called {name!r}. Check the spelling.")
            setattr(self, name, value)

    def has_setting(self, name: str) -> bool:
        return name in self._settings or name in type(self).__signature__.parameters

    def with_settings(self, **settings: Any) -> Self:
        """An unfitted copy with some settings changed."""
        if unknown := [name for name in settings if not self.has_setting(name)]:
            raise ValueError(f"{type(self).__name__} has no setting called {unknown[0]!r}. Check the spelling.")
        fresh = type(self).__new__(type(self))
        vars(fresh)["_constructs"] = self._constructs
        fresh._start_over(copy.deepcopy(self._given) | settings)
        return fresh

    def __setattr__(self, name: str, value: Any) -> None:
        if rule := type(self)._rules.get(name):
            value = rule(name, value.item() if isinstance(value, np.generic) else value)
        with self._lock:
            if self._depth == 0 and name[0] != "_" and self.has_setting(name):
                return self._start_over(self._given | {name: value})
            if self._depth == 0 and not self._has_learned:
                self._given[name] = value
            super().__setattr__(name, value)

    def __repr__(self) -> str:
        values = self._given | self._settings
        shown = [f"{name}={_brief(values[name])}" for name in type(self).__signature__.parameters if name in values]
        return f"{type(self).__name__}({', '.join(shown)})"

    def _start_over(self, given: dict[str, Any]) -> None:
        """Drop every attribute, and run the constructor again."""
        cls, state, own = type(self), vars(self), _own_parameters(type(self))
        for name in set(state) - {"_lock", "_depth", "_constructs"}:
            del state[name]
        for parent in cls.__mro__:  # a method under functools.cache remembers too
            for method in vars(parent).values():
                if hasattr(type(method), "cache_clear"):
                    method.cache_clear()
        defaults = {name: _own_copy(getattr(cls, name)) for name in cls._declared if hasattr(cls, name)}
        attributes = {name: value for name, value in given.items() if name not in own or not self._constructs}
        call = BoundArguments(Signature(list(own.values())), {n: v for n, v in given.items() if n in own})  # type: ignore[arg-type]
        state.update(_given=given, _settings={}, _depth=self._depth + 1)
        try:
            for name, value in (defaults | attributes).items():  # the constructor may use them
                setattr(self, name, value)
            if self._constructs:
                cls.__init__(self, *call.args, **call.kwargs)
            for name, value in attributes.items():  # and must not undo them
                setattr(self, name, value)
        finally:
            state["_depth"] -= 1
        state["_settings"] = {name: value for name, value in state.items() if name[0] != "_"}

    def _fit_afresh(self, fit: Callable[[], Any]) -> Self:
        if self._has_learned:
            self._start_over(self._given)
        vars(self).update(_has_learned=True, _given={name: _own_copy(value) for name, value in self._given.items()})
        fit()
        return self


def _own_parameters(cls: Any) -> dict[str, Parameter]:
    if cls.__init__ is Configurable.__init__:
        return {}
    return dict(list(inspect.signature(cls.__init__).parameters.items())[1:])


def _own_copy(value: Any) -> Any:
    """An empty list or dict, or another library's model, is there to be filled by one fit alone."""
    is_filled_later = (isinstance(value, list | dict | set) and not value) or hasattr(type(value), "fit")
    return copy.deepcopy(value) if is_filled_later else value


def _brief(value: Any) -> str:
    text = getattr(value, "__name__", None) if callable(value) else repr(value)
    is_long = not text or "\n" in text or (len(text) > 60 and not isinstance(value, Configurable))
    return f"<{type(value).__name__}>" if is_long else str(text)
