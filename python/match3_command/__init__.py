"""The `match3` command, on the engine that the package `match3_lab` holds."""

import os
import signal
import sys
from importlib import machinery, util


def main() -> int:
    # Importing the package would load NumPy and Gymnasium, which takes longer than most commands.
    package = util.find_spec("match3_lab")
    assert package is not None
    spec = machinery.PathFinder.find_spec("match3_lab._native", package.submodule_search_locations)
    assert spec is not None
    assert spec.loader is not None
    native = util.module_from_spec(spec)
    spec.loader.exec_module(native)
    # As Rust's own start does, so that no other file takes the place of a closed standard stream.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return int(native.command(["match3", *sys.argv[1:]]))
