"""Keep the garbage collector away from the libraries' objects, which are many and never freed."""

import atexit
import gc

_USUAL = gc.get_threshold()
_WHILE_IMPORTING = 200_000


def put_off() -> None:
    """Looking for cycles among them would take a fifth of a short command."""
    gc.set_threshold(_WHILE_IMPORTING)
    atexit.register(gc.freeze)


def resume() -> None:
    """For a process that runs on, once they are imported."""
    # This makes them old at no cost. Left frozen, the first visitor's state would never be freed.
    gc.freeze()
    gc.unfreeze()
    gc.set_threshold(*_USUAL)
