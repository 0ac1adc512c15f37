"""Choose between the processor and a graphics card, without importing torch to learn of none."""

import ctypes
import os
from functools import cache

from covey.messages.errors import CoveyError

VARIABLE = "COVEY_DEVICE"
CPU = "cpu"


def device() -> str:
    """Return the PyTorch device that COVEY_DEVICE names; by default CUDA if there is one."""
    return _usable(os.environ.get(VARIABLE, "").strip().lower())


@cache
def _usable(name: str) -> str:
    if name == CPU or not (name or _has_cuda_driver()):
        return CPU
    import torch

    if not name:
        return "cuda" if torch.cuda.is_available() else CPU
    try:
        torch.zeros(1, device=name).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).partition("\n")[0][:200]
        raise CoveyError(f"PyTorch cannot use the device {name!r} ({reason}). Name cpu.") from None
    return name


def _has_cuda_driver() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    except OSError:
        return False
    return True
