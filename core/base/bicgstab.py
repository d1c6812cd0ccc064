"""The stabilised biconjugate gradient method, BiCGSTAB (van der Vorst, 1992), for a large sparse system A x = b."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from probtui.core.base import progress
from probtui.core.base.number_types import Array

_MOST_STEPS = 500  # the method can stall


def bicgstab(
    times_matrix: Callable[[Array], Array], guess: Array, residual: Array, tolerance: float, activity: str
) -> Array:
    """A better x than the guess, whose `residual` is b − A · guess. It aims for a residual within the tolerance.

    If it stalls or would divide by zero, it gives the x that it has so far, so the caller must check the result.
    """
    solution = guess
    direction = shadow = residual
    rho = _dot(shadow, residual)
    with suppress(FloatingPointError), np.errstate(divide="raise", invalid="raise", over="raise"):
        for _ in range(_MOST_STEPS):
            # A step of the biconjugate gradient method.
            image = times_matrix(direction)
            alpha = rho / _dot(shadow, image)
            rest = residual - alpha * image

            # Then the step along what is left that makes the residual least.
            rest_image = times_matrix(rest)
            omega = _dot(rest_image, rest) / _dot(rest_image, rest_image)
            solution = solution + alpha * direction + omega * rest
            residual = rest - omega * rest_image

            error = abs(residual).sum()
            if error < tolerance:
                break
            previous_rho, rho = rho, _dot(shadow, residual)
            beta = rho / previous_rho * alpha / omega
            direction = residual + beta * (direction - omega * image)
            progress.report(activity, max(np.log(error) / np.log(tolerance), 0), 1)
    return solution


def _dot(left: Array, right: Array) -> np.float64:
    """Not `@`, whose threads wait on each other for long when another program holds a core."""
    return np.float64(np.einsum("i,i", left, right))
