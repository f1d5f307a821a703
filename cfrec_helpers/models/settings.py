"""How a model is built and copied, so that nothing it has learned outlives a change of setting or of data.

A setting is a class attribute or a parameter of the constructor. A model remembers how it was called, and
starts over from that call whenever a setting changes or it is fitted again.
"""

import copy
import inspect
import threading
from abc import ABCMeta
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from inspect import BoundArguments, Parameter, Signature
from typing import Annotated, Any, ClassVar, Literal, Self, get_args, get_origin

import numpy as np

from ..rules import check_choice

# While one of these runs, other threads wait, and what the model assigns is learned rather than set.
VERBS = ["fit", "learn", "score", "predict", "recommend", "recommend_for", "map_scores", "with_settings"]
VERBS += ["explain", "similar_items", "similar_users", "weights"]


class ConfigurableType(ABCMeta):
    """Lets a class take its settings in the call, whatever its own __init__ takes."""

    @property
    def __signature__(cls: Any) -> Signature:
        """The constructor's own parameters, and then the class attributes."""
        own = _own_parameters(cls)
        kind = Parameter.KEYWORD_ONLY if own else Parameter.POSITIONAL_OR_KEYWORD
        others = [Parameter(name, kind, default=getattr(cls, name, None)) for name in cls._declared if name not in own]
        return Signature(sorted([*own.values(), *others], key=lambda parameter: parameter.kind))

    def __call__(cls: Any, *args: Any, **settings: Any) -> Any:
        try:
            call = cls.__signature__.bind(*args, **settings)
        except TypeError as error:
            raise TypeError(f"{cls.__name__}: {error}. It takes {list(cls.__signature__.parameters)}.") from None
        return cls.__new__(cls)._start_over(call.arguments)


class Configurable(metaclass=ConfigurableType):
    """Settings in the constructor, a readable repr, and copies that start afresh."""

    _declared: ClassVar[list[str]]  # the class attributes that are settings
    _rules: ClassVar[dict[str, Callable[[str, Any], Any]]]
    _cached: ClassVar[list[Any]]  # the methods under functools.cache, which remember too
    _given: dict[str, Any]  # the constructor's arguments, and what was assigned before fitting
    _settings: dict[str, Any]  # every attribute as the constructor left it
    _has_learned = False
    _is_busy = False  # with a verb, or with the constructor
    _lock: Any

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        cls._declared, cls._rules = _settings_and_rules(cls)
        members = [member for parent in cls.__mro__ for member in vars(parent).values()]
        cls._cached = [member for member in members if hasattr(type(member), "cache_clear")]
        for name in VERBS:
            if inspect.isfunction(verb := inspect.getattr_static(cls, name, None)) and not hasattr(verb, "takes_turns"):
                setattr(cls, name, _taking_turns(verb, name))

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        model = super().__new__(cls)
        vars(model)["_lock"] = threading.RLock()
        return model

    def __init__(self, *args: Any, **settings: Any) -> None:
        for name, value in (dict(zip(self._declared, args)) | settings).items():
            if name not in self._declared:
                raise TypeError(f"{type(self).__name__} has no setting called {name!r}. Check the spelling.")
            setattr(self, name, value)

    def has_setting(self, name: str) -> bool:
        return name in self._settings or name in type(self).__signature__.parameters

    def with_settings(self, **settings: Any) -> Self:
        """An unfitted copy with some settings changed."""
        if unknown := [name for name in settings if not self.has_setting(name)]:
            raise ValueError(f"{type(self).__name__} has no setting called {unknown[0]!r}. Check the spelling.")
        return self.__new__(type(self))._start_over(copy.deepcopy(self._given) | settings)

    def __setattr__(self, name: str, value: Any) -> None:
        if rule := self._rules.get(name):
            value = rule(name, value.item() if isinstance(value, np.generic) else value)
        with self._turn() as is_from_outside:
            if is_from_outside and name[0] != "_" and self.has_setting(name):
                self._start_over(self._given | {name: value})
                return
            if is_from_outside and not self._has_learned:
                self._given = self._given | {name: value}
            super().__setattr__(name, value)

    def __repr__(self) -> str:
        values = self._given | self._settings
        shown = [f"{name}={_brief(values[name])}" for name in type(self).__signature__.parameters if name in values]
        return f"{type(self).__name__}({', '.join(shown)})"

    @contextmanager
    def _turn(self) -> Iterator[bool]:
        """Make other threads wait. Yields False where the model is calling itself."""
        with self._lock:
            was_busy, vars(self)["_is_busy"] = self._is_busy, True
            try:
                yield not was_busy
            finally:
                vars(self)["_is_busy"] = was_busy

    def _start_over(self, given: dict[str, Any]) -> Self:
        """Drop every attribute, and run the constructor again."""
        cls = type(self)
        can_construct = "_arguments_are_lost" not in given  # as they may be in a pickle of format 1
        own = _own_parameters(cls) if can_construct else {}
        arguments: Any = {name: given[name] for name in own if name in given}
        attributes = {name: value for name, value in given.items() if name not in own}
        defaults = {name: _own_copy(getattr(cls, name)) for name in cls._declared if hasattr(cls, name)}
        call = BoundArguments(Signature(list(own.values())), arguments)
        with self._turn():
            self.__dict__ = {"_lock": self._lock, "_is_busy": True, "_given": given, "_settings": {}}
            for method in cls._cached:
                method.cache_clear()
            for name, value in (defaults | attributes).items():  # the constructor may use them
                setattr(self, name, value)
            if can_construct:
                cls.__init__(self, *call.args, **call.kwargs)
            for name, value in attributes.items():  # and must not undo them
                setattr(self, name, value)
            self._settings = {name: value for name, value in vars(self).items() if name[0] != "_"}
        return self

    def _fit_afresh(self, fit: Callable[[], Any]) -> Self:
        if self._has_learned:
            self._start_over(self._given)
        self._has_learned, self._given = True, {name: _own_copy(value) for name, value in self._given.items()}
        try:
            fit()
        except BaseException:  # an interrupted fit must not leave half a model
            self._start_over(self._given)
            raise
        return self


def _taking_turns(verb: Callable[..., Any], name: str) -> Callable[..., Any]:
    @wraps(verb)
    def in_turn(self: Configurable, *args: Any, **kwargs: Any) -> Any:
        with self._turn() as is_from_outside:
            if name == "fit" and is_from_outside:
                return self._fit_afresh(partial(verb, self, *args, **kwargs))
            return verb(self, *args, **kwargs)

    vars(in_turn)["takes_turns"] = True
    return in_turn


def _settings_and_rules(cls: type) -> tuple[list[str], dict[str, Callable[[str, Any], Any]]]:
    """The class attributes that are settings, the parents' first, and the rules in their annotations."""
    names: list[str] = []
    constants, rules = set(), {}
    for parent in reversed(cls.__mro__):
        annotations = inspect.get_annotations(parent)
        names += [*(name for name, value in vars(parent).items() if not hasattr(value, "__get__")), *annotations]
        for name, annotation in annotations.items():
            if get_origin(annotation) is ClassVar:
                constants.add(name)
            elif get_origin(annotation) is Annotated and callable(rule := get_args(annotation)[1]):
                rules[name] = rule
            elif get_origin(annotation) is Literal:
                rules[name] = partial(check_choice, get_args(annotation))
    return [name for name in dict.fromkeys(names) if name[0] != "_" and name not in constants], rules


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
