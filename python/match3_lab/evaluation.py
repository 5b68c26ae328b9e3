"""A user's value function, as the engine calls it."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .level import Level
from .observation import Observation

Evaluation: TypeAlias = Callable[[Observation], ArrayLike]
"""From a batch of observations to the reward that is still to come from each."""


def value_function(
    evaluation: Evaluation | None, level: Level, reward: str | None
) -> tuple[Callable[[Observation], NDArray[np.float64]], str] | None:
    """The evaluation with its values checked, and the reward that it adds up."""
    if evaluation is None:
        if reward is not None:
            raise ValueError("reward says what an evaluation adds up, so it needs one")
        return None
    if not callable(evaluation):
        raise TypeError(f"evaluation must be a function, not {type(evaluation).__name__}")

    def checked(batch: Observation) -> NDArray[np.float64]:
        count = len(batch["colours"])
        values = np.asarray(evaluation(batch))
        if values.dtype.kind not in "biuf":
            raise TypeError(f"the evaluation must give numbers, not {values.dtype}")
        # Squeezing a network's output for one observation leaves no dimension.
        if values.squeeze().shape != np.empty(count).squeeze().shape:
            raise ValueError(
                f"the evaluation must give {count} values, not the shape {values.shape}"
            )
        if not np.isfinite(values).all():
            raise ValueError("the evaluation must give finite values, not NaN or infinity")
        return values.astype(np.float64).reshape(count)

    return checked, level._reward(reward)
