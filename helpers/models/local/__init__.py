"""Hugging Face models run in this process. Only this folder imports torch, and only for a live call."""

import ctypes
import os
import platform

# Fresh pages from the system cost a fifth of a pass, so ask for large ones and keep freed ones for reuse.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
if platform.libc_ver()[0] == "glibc":
    _TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3
    ctypes.CDLL(None).mallopt(_MMAP_THRESHOLD, 12 << 20)
    ctypes.CDLL(None).mallopt(_TRIM_THRESHOLD, 128 << 20)
