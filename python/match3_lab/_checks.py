"""Checks of arguments, whose errors name the argument."""

import numbers
import operator
import os
import re
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _native

FilePath: TypeAlias = str | os.PathLike[str]
T = TypeVar("T")

MOST_SEED = 2**64 - 1
MOST_THREADS = 1024


def instance(name: str, value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a {kind.__name__}, not {type(value).__name__}")
    return value


def switch(name: str, value: object) -> bool:
    return bool(value) if isinstance(value, np.bool_) else instance(name, value, bool)


def whole(name: str, value: Any, least: int = 0, most: int = 2**63 - 1) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        number = None
    if number is None or isinstance(value, bool):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {number}")
    return number


def optional_whole(name: str, value: object, least: int = 0) -> int | None:
    return None if value is None else whole(name, value, least)


def seed(value: object) -> int:
    """A number, or its text in the `seed` column of `match3 play`."""
    if isinstance(value, str) and (marked := re.fullmatch(f"{_native.SEED_MARK}([0-9]+)", value)):
        value = int(marked[1])
    return whole("seed", value, most=MOST_SEED)


def path(name: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise TypeError(f"{name} must be a path, not {type(value).__name__}")
    return os.fsdecode(value)


def integers(name: str, value: object, most: int = 2**24) -> NDArray[Any]:
    """An array of at most `most` integers. A broadcast one can be far larger than its memory."""
    if type(value) is np.ndarray and value.size <= most and value.dtype.kind in "iu":
        return value
    size = 0
    for part in value if isinstance(value, list | tuple) else (value,):
        if isinstance(part, np.ndarray):
            size += part.size
            if size <= most and np.ma.is_masked(part):
                raise ValueError(f"{name} has masked entries: fill them, as with `.filled(0)`")
    if size > most:
        raise ValueError(f"{name} has {size} numbers, which is past the limit of {most}")
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} must have rows of one length") from None
    if array.dtype.kind not in "iu" and array.size > 0:
        raise TypeError(f"{name} must hold integers, not {array.dtype}")
    return array


def grid(name: str, value: object, most: int) -> NDArray[np.uint16]:
    array = integers(name, value, most)
    if array.ndim != 2 or array.size == 0:
        raise ValueError(f"{name} must have rows and columns, but its shape is {array.shape}")
    if max(array.shape) > _native.MOST_SIDE:
        raise ValueError(f"{name} is past the limit of {_native.MOST_SIDE} cells a side")
    for extreme in array.min(), array.max():
        whole(f"each number of {name}", extreme, most=2**16 - 1)
    return array.astype(np.uint16)


def seconds(name: str, value: object) -> float | None:
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be seconds, not {type(value).__name__}")
    if not float(value) >= 0:
        raise ValueError(f"{name} must be 0 or more, not {float(value)}")
    return float(value)


def allowance(
    threads: object, time_limit: object, memory_limit: object
) -> tuple[int, float | None, int | None]:
    """The threads (0 for all), seconds and bytes that a call may spend."""
    count = 0 if threads is None else whole("threads", threads, 1, MOST_THREADS)
    return count, seconds("time_limit", time_limit), optional_whole("memory_limit", memory_limit, 1)
