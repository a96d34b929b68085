"""Mixed precision, and working in smaller parts when memory runs out."""

from collections.abc import Callable
from typing import Any, TypeVar

import torch

from mining.errors import InputError
from mining.neural.device import device
from mining.progress import job_log

Result = TypeVar("Result")


def half_type() -> Any:
    """Older GPUs, such as the paper's V100, have only float16, which needs its loss scaled."""
    old = device() == "cuda" and not torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.float16 if old else torch.bfloat16


def mixed_precision(on_cpu: bool = False) -> Any:
    return torch.autocast(device(), half_type(), enabled=on_cpu or device() == "cuda")


class Parts:
    """How many examples go through the model at once."""

    def __init__(self, size: int) -> None:
        self.size = size

    def attempt(self, work: Callable[[int], Result]) -> Result:
        """Call `work` with the size, and again with half of it for as long as memory runs out."""
        while True:
            try:
                return work(self.size)
            except (MemoryError, RuntimeError) as error:
                if not out_of_memory(error):
                    raise
            # Outside the handler, whose traceback holds on to the activations.
            torch.cuda.empty_cache()
            if self.size == 1:
                raise too_large()
            self.size //= 2
            job_log.warning("Memory ran out. Going on with %d at a time", self.size)


def out_of_memory(error: Exception) -> bool:
    # The CPU's allocator raises a plain RuntimeError.
    on_cpu = "DefaultCPUAllocator" in str(error)
    return on_cpu or isinstance(error, MemoryError | torch.OutOfMemoryError)


def too_large() -> InputError:
    return InputError(
        "Memory ran out even with one example at a time. Choose a smaller checkpoint, or a machine "
        "with more memory."
    )
