"""Keeps the package usable after a fork, and quiet at exit. native/process.cpp has the other half."""

import atexit
import os
import threading
import weakref

from . import _native


class Guarded:
    """Has a lock, which a forked child gets anew: the thread that held it is not there."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        _guarded.add(self)

    def _recover(self) -> None:
        """Called in the child if another thread was using this at the fork."""


_guarded: "weakref.WeakSet[Guarded]" = weakref.WeakSet()


def _start_child() -> None:
    _native.after_fork(True)
    for guarded in list(_guarded):
        if guarded._lock.acquire(blocking=False):
            guarded._lock.release()
        else:
            guarded._lock = threading.RLock()
            guarded._recover()


os.register_at_fork(before=_native.before_fork, after_in_parent=lambda: _native.after_fork(False),
                    after_in_child=_start_child)
atexit.register(_native.before_exit)
