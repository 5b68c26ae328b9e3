"""Pictures of boards."""

import numpy as np
from numpy.typing import NDArray

from . import _native


class Picture:
    """A drawing of a board, which shows in a notebook. `Game` and `Reduction` make them."""

    def __init__(self, native: _native.Picture) -> None:
        self._native = native

    def svg(self) -> str:
        """The text of an SVG file."""
        return self._native.svg().decode()

    def png(self) -> bytes:
        """The bytes of a PNG file."""
        return self._native.png()

    def pixels(self) -> NDArray[np.uint8]:
        """An array of height x width x RGB."""
        return self._native.pixels()

    def _repr_png_(self) -> bytes:
        return self.png()
