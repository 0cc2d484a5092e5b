"""What the tests of hc::python share."""

from collections.abc import Iterable
from typing import Any

import numpy as np


def numbers(*values: int) -> Any:
    return np.array(values, np.int32)


def counting(*shape: int) -> Any:
    return np.arange(np.prod(shape), dtype=np.int32).reshape(shape).copy()


def listed(array: Any) -> Any:
    return np.asarray(array).tolist()


class OnlyDLPack:
    """Hides an array's buffer, and can claim another device or take only the keywords of an old producer."""

    def __init__(self, array: Any, device: tuple[int, int] | None = None, unknown: Iterable[str] = ()) -> None:
        self.array = array
        self.device = device
        self.unknown = set(unknown)

    def __dlpack_device__(self) -> Any:
        return self.device or self.array.__dlpack_device__()

    def __dlpack__(self, **options: Any) -> Any:
        if self.unknown & set(options):
            raise TypeError("unexpected keyword argument")
        return self.array.__dlpack__(**options)
