"""From a CNF formula to a board, and the check of that board against a SAT solver."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _checks, _native
from .game import Move, moves_of
from .level import Level
from .picture import Picture

Formula: TypeAlias = _checks.FilePath | Iterable[Iterable[int]]


class Reduction:
    """A formula's board, which `reduce` makes. It shows in a notebook."""

    def __init__(self, native: _native.Reduction, crush: str) -> None:
        self._native, self._crush = native, crush

    @property
    def board(self) -> NDArray[np.uint16]:
        """A new array of each cell's colour, or 0 for none, with the top row first."""
        return self._native.board()

    @property
    def swaps(self) -> int:
        """The swaps that a play may use."""
        return self._native.swaps

    @property
    def target(self) -> int:
        """The chains that a play can score exactly if every clause can hold."""
        return self._native.target

    @property
    def level(self) -> Level:
        """The board with its rule and its limit on swaps, for a `Game`."""
        return Level(board=self.board, swaps=self.swaps or None, crush=self._crush)

    def moves(self, assignment: Iterable[int]) -> tuple[Move, ...]:
        """The swaps that make these literals true, such as [1, -2, 3]."""
        # With its sign, no literal can pass for a string of bits.
        literals = " ".join(f"{literal:+d}" for literal in _literals("assignment", assignment))
        return moves_of(self._native.moves(literals))

    def picture(self) -> Picture:
        """A drawing of the board, with its parts labelled."""
        return Picture(self._native.picture())

    def _repr_png_(self) -> bytes:
        return self.picture().png()


@dataclass(frozen=True)
class Verification:
    """What `verify` established, in the fields of `match3 verify --json`.

    `confirmed` is True if the board gave the solver's verdict, False if they disagree, and None if
    the board was only sampled. `method` says how the board was checked. Under MAX-SAT, `cost` is
    the least, and `satisfiable` and `reachable` are about the hard clauses.
    """

    satisfiable: bool
    reachable: bool | None
    confirmed: bool | None
    method: str
    target: int
    score: int
    nodes: int | None
    assignment: list[int] | None
    moves: tuple[Move, ...] | None
    disagreement: Any
    cost: int | None = None


def reduce(
    formula: Formula,
    *,
    max_sat: bool = False,
    unweighted: bool = False,
    crush: str = "together",
    gap: int = 0,
    relaxed: bool = False,
    format: str | None = None,
    max_cells: int = 2**30,
) -> Reduction:
    """Turns a formula into a board whose target can be reached exactly if it is satisfiable.

    `formula` is a CNF or WCNF file, or clauses of DIMACS numbers. For a WCNF file, or with
    `max_sat`, the best score gives the MAX-SAT optimum. `unweighted` asks instead whether all of a
    WCNF file's clauses can hold. `crush` is "together" or "lowest-first". A play that leaves a
    clause unsatisfied is more than `gap` short of the target. `relaxed` believes a file's clauses
    over its header, and `format`, "cnf" or "wcnf", says how to read one with no header.

    >>> reduce([[1, 2], [-1, -2]]).swaps
    2
    """
    source: str | list[list[int]]
    if isinstance(formula, str | os.PathLike):
        source = os.fsdecode(formula)
    elif isinstance(formula, Iterable):
        source = [_literals("each clause", clause) for clause in formula]
    else:
        raise TypeError(f"formula must be a path or clauses, not {type(formula).__name__}")
    max_sat = _checks.switch("max_sat", max_sat)
    if _checks.switch("unweighted", unweighted) and max_sat:
        raise ValueError("max_sat cannot go with unweighted")
    native = _native.Reduction(
        source,
        max_sat if max_sat or unweighted else None,
        _checks.instance("crush", crush, str),
        _checks.whole("gap", gap, 0),
        _checks.switch("relaxed", relaxed),
        None if format is None else _checks.instance("format", format, str),
        _checks.whole("max_cells", max_cells, 1),
    )
    return Reduction(native, crush)


def verify(
    formula: Formula,
    *,
    solver: str | None = None,
    exhaustive: bool | None = None,
    samples: int = 4,
    seed: int = 0,
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    **reading: Any,
) -> Verification:
    """Checks that a SAT solver and a formula's board give the same verdict, or the same least cost.

    `solver` is a program such as "cadical -q", in place of varisat. `exhaustive` tries every legal
    swap, which is the default up to six variables. Otherwise an unsatisfiable formula's board is
    played on `samples` assignments. The other keywords are those of `reduce`.
    A limit, in seconds or bytes, raises `LimitError`.

    >>> verify([[1, 2], [-1, -2]]).confirmed
    True
    """
    text = reduce(formula, **reading)._native.verify(
        None if solver is None else _checks.instance("solver", solver, str),
        None if exhaustive is None else _checks.switch("exhaustive", exhaustive),
        _checks.whole("samples", samples, 1, 2**16 - 1),
        _checks.seed(seed),
        _checks.allowance(threads, time_limit, memory_limit),
    )
    report = json.loads(text)
    if "moves" in report:
        report["moves"] = moves_of(report["moves"])
    return Verification(**{field.name: report.get(field.name) for field in fields(Verification)})


def _literals(name: str, literals: object) -> list[int]:
    if not isinstance(literals, Iterable):
        raise TypeError(f"{name} must be a list of literals, not {type(literals).__name__}")
    return [_checks.whole("a literal", literal, 1 - 2**31, 2**31 - 1) for literal in literals]
