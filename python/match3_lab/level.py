"""Levels: a first board, rules, goals and a limit on moves."""

import json
from collections.abc import Iterable
from typing import Any, Self

from . import _checks, _native

_KEYWORDS = [key.replace("-", "_") for key in _native.OPTIONS]
_SIZE = ("rows", "columns")
_NESTED = ("parts", "entrances", "exits", "walls", "portals", "belts", "cannons")


class Level:
    """Everything about a game but its seed and its player. It cannot be changed.

    The keywords are the keys of a level file, with `_` for `-`. One that is None is left out.
    `board`, `layout` and `jelly` take a 2-D array of integers, or text as in a board file, which
    can also spell special candies and obstacles. A file's tables are dicts.

    >>> level = Level(game="hex", colours=5, refill="uniform", swaps=20, goal="30 of colour 1")
    >>> level.shape, level.goals
    ((8, 8), ('30 of colour 1',))
    """

    def __init__(self, **options: object) -> None:
        self._build(None, _spell_all(options))

    @classmethod
    def read(cls, path: _checks.FilePath, **options: object) -> Self:
        """Reads a TOML level file. Keywords override its keys."""
        name = _checks.path("path", path)
        level = cls.__new__(cls)
        level._build((name, _native.Level.read_file(name)), _spell_all(options))
        return level

    def replace(self, **options: object) -> Self:
        """The same level with these keywords laid over its own, and with no padding."""
        level = type(self).__new__(type(self))
        # A board has a size of its own.
        replaced = {*options, *(_SIZE if options.get("board") is not None else ())}
        kept = {key: value for key, value in self._options.items() if key not in replaced}
        level._build(self._file, kept | _spell_all(options))
        return level

    def to_toml(self) -> str:
        """The text of a level file that gives this level."""
        return self._native.to_toml()

    def write(self, path: _checks.FilePath) -> None:
        """Writes a level file, whole or not at all, for `Level.read` and the commands."""
        self._native.write(_checks.path("path", path))

    @property
    def name(self) -> str | None:
        """What its author calls it."""
        return self._native.name

    @property
    def parts(self) -> dict[str, tuple[int, ...]]:
        """For each part, built in or the level's own, its code in `tiles` for 1, 2, ... layers."""
        return {name: tuple(codes) for name, codes in self._native.parts}

    @property
    def game(self) -> str:
        """The game's name: swap, collapse, hex, shift, slide, drag or bubble."""
        return self._native.game

    @property
    def shape(self) -> tuple[int, int]:
        """The board's rows and columns."""
        return self._native.shape

    @property
    def swaps(self) -> int | None:
        """The most moves in a game, if there is a limit."""
        return self._native.swaps

    @property
    def goals(self) -> tuple[str, ...]:
        """What wins a game, in words."""
        return tuple(self._native.goals)

    def __repr__(self) -> str:
        rows, columns = self.shape
        return f"<Level of {self.game}, {rows}x{columns}, swaps={self.swaps}, goals={self.goals}>"

    def __getstate__(self) -> dict[str, Any]:
        state = {"format": 2, "file": self._file, "options": self._options}
        return state | {"padding": self._padding}

    def __setstate__(self, state: dict[str, Any]) -> None:
        options = state["options"]
        # In format 1, a size beside a board meant nothing.
        if "format" not in state and "board" in options:
            options = {key: value for key, value in options.items() if key not in _SIZE}
        self._build(state["file"], options)
        if padding := state.get("padding"):
            self._pad(padding)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def _build(self, file: tuple[str, bytes] | None, options: dict[str, Any]) -> None:
        self._file, self._options = file, options
        flags = [(key.replace("_", "-"), text) for key, text in options.items() if key != "board"]
        self._native = _native.Level(file, flags, options.get("board"))
        self._padding: str | None = None

    def _pad(self, padding: str) -> None:
        self._native, self._padding = self._native.padded(padding), padding

    def _reward(self, reward: object) -> str:
        """The name of a reward that this level can pay."""
        name = None if reward is None else _checks.instance("reward", reward, str)
        return self._native.reward(name)


def pad_levels(levels: Iterable[Level]) -> list[Level]:
    """The same levels, with observations of one shape and actions of one numbering.

    Each board is shown at the top left of the largest size, among holes. An environment of several
    levels does this, and a policy that it trained needs it for `play`. Levels that were padded
    together stay as they are, so that some of them can be held out for testing.
    """
    given = [_checks.instance("each level", level, Level) for level in _items("levels", levels)]
    if given and all(level._padding == given[0]._padding is not None for level in given):
        return given
    padding = _native.Level.shared_shape([level._native for level in given])
    padded = [type(level).__new__(type(level)) for level in given]
    for new, old in zip(padded, given, strict=True):
        new.__dict__ |= old.__dict__
        new._pad(padding)
    return padded


def _spell_all(options: dict[str, object]) -> dict[str, Any]:
    for key in options:
        if key not in _KEYWORDS:
            raise TypeError(f"unexpected keyword {key!r}: a level takes {', '.join(_KEYWORDS)}")
    return {key: _spell(key, value) for key, value in options.items() if value is not None}


def _spell(key: str, value: object) -> object:
    """A value as the text that would follow its flag. A board's array stays an array."""
    if isinstance(value, str):
        return value
    if key in ("board", "layout", "jelly"):
        # A game's board has no more cells than a side may have.
        grid = _checks.grid(key, value, _native.MOST_CELLS if key == "board" else _native.MOST_SIDE)
        if key == "board":
            return grid
        rows = "\n".join(" ".join(map(str, row)) for row in grid.tolist())
        return rows if key == "jelly" else "# shape: {}x{}\n{}".format(*grid.shape, rows)
    if key in _NESTED:
        return json.dumps(value, default=lambda items: _listed(key, items))
    if key == "streams":
        return "/".join(_join("each stream", stream) for stream in _items(key, value))
    return _join(key, value) if key in ("goal", "weights") else str(value)


def _listed(name: str, value: object) -> object:
    """A NumPy value or any other collection, as JSON can write it."""
    return value.tolist() if hasattr(value, "tolist") else list(_items(name, value))


def _join(name: str, values: object) -> str:
    return ",".join(map(str, _items(name, values)))


def _items(name: str, values: object) -> Iterable[object]:
    if not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a list, not {type(values).__name__}")
    return values
