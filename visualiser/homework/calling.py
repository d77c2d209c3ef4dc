"""Calls a student's function, going by the names of its parameters."""

import inspect
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine.problem import Problem
from visualiser.errors import InputError
from visualiser.text import counted, listed

NAMES = {
    "theta": r"(thetas?|θ|th|w|weights?|betas?|params?|parameters|coeff?s?|coefficients)(_.*)?",
    "X": r"(x|xs|xb|features?|inputs?|design)(_.*)?",
    "y": r"(y|ys|targets?|labels?|outputs?)(_.*)?",
    "ridge": r"_?(lambda|lambd|lamda|lmbda|lam|λ|ridge|reg)(_.*)?",
    "m": r"m|n_samples|n_rows",
}


class Function:
    """A cost or a gradient of theirs."""

    def __init__(self, problem: Problem, kind: str, function: Callable[..., Any]) -> None:
        if not callable(function):
            raise InputError(f'"{kind}" must be the function itself, not what it returns.')
        self.kind = kind
        self._problem, self._function = problem, function
        self._signature = inspect.signature(function)
        self._roles = self._read_roles()

    def values(self, thetas: Array, as_columns: bool) -> Array:
        """What it returns for each θ, one to a row."""
        return np.array([self._value(theta, as_columns) for theta in thetas])

    def _value(self, theta: Array, as_columns: bool) -> Array:
        problem, shape = self._problem, (-1, 1) if as_columns else (-1,)
        given: dict[str, Any] = {  # copies, since their code may change what it is given
            "theta": theta.reshape(shape).copy(),
            "X": problem.X,
            "y": problem.y.reshape(shape).copy(),
            "ridge": problem.ridge,
            "m": problem.rows,
        }
        call = self._signature.bind_partial()
        call.arguments.update({name: given[role] for name, role in self._roles.items()})
        try:
            result = self._function(*call.args, **call.kwargs)
        except Exception as error:
            raise InputError(
                f"Your {self.kind} function raised {type(error).__name__}: {error}\n"
                f"Here θ has shape {theta.shape}, X {given['X'].shape} with its column of ones "
                f"first, and y {problem.y.shape}."
            ) from error

        size = 1 if self.kind == "cost" else len(theta)
        needed = f"Your {self.kind} function should return {counted(size, 'number')}"
        if result is None:
            raise InputError(f"{needed}, but it returns nothing. Is `return` missing?")
        try:
            value = np.asarray(result, dtype=float)
        except (ValueError, TypeError):
            hint = ""
            if isinstance(result, tuple | list) and len(result) == 2:
                hint = (
                    " If it returns (J, gradient), pass each part: "
                    "cost=lambda X, y, theta: f(X, y, theta)[0], and [1] for gradient=…."
                )
            raise InputError(f"{needed}, not this {type(result).__name__}.{hint}") from None
        if value.size != size:
            raise InputError(f"{needed}, not an array of shape {value.shape}.")
        return value.ravel()

    def _read_roles(self) -> dict[str, str]:
        """What to pass for each parameter. One that has a default and a strange name is left be."""
        roles, strange = {}, []
        for name, parameter in self._signature.parameters.items():
            if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                continue
            matches = [role for role in NAMES if re.fullmatch(NAMES[role], name, re.IGNORECASE)]
            if matches:
                roles[name] = matches[0]
            elif parameter.default is parameter.empty:
                strange.append(name)
        if len(roles) + len(strange) == 1:
            return dict.fromkeys((*roles, *strange), "theta")
        if len(strange) == 1 and "theta" not in roles.values():
            roles[strange.pop()] = "theta"
        if strange or "theta" not in roles.values() or len(set(roles.values())) < len(roles):
            names = listed(list(self._signature.parameters)) or "none"
            raise InputError(
                f"Can't tell what to pass to your {self.kind} function (its parameters: {names}). "
                f"Name them X, y and theta, or wrap it: {self.kind}=lambda X, y, theta: …"
            )
        return roles
