import ctypes
import platform

_M_ARENA_MAX = -8


def limit_heaps(count: int) -> None:
    """Left alone, glibc gives each thread a heap, which keeps the most memory that the thread has ever needed.

    Call it before the threads start.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, count)
