"""Give freed memory back to the system, which a long-running server otherwise never does."""

import ctypes
import platform

import pyarrow as pa

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8
_LARGE_BLOCK = 1 << 20
_GLIBC = ctypes.CDLL(None) if platform.system() == "Linux" and platform.libc_ver()[0] else None


def share_one_heap() -> None:
    """By default Arrow and every thread have a heap of their own, each as large as it ever was."""
    pa.set_memory_pool(pa.system_memory_pool())
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, _LARGE_BLOCK)


def release_freed() -> None:
    if _GLIBC:
        _GLIBC.malloc_trim(0)
