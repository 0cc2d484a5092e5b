"""Calls the extension `filters` with NumPy's arrays. Put the folder of the built extension on PYTHONPATH."""

import asyncio

import filters
import numpy as np


async def blur_channels(picture: np.ndarray) -> np.ndarray:  # type: ignore[type-arg]
    """Each channel is a strided view of the picture, and is blurred on a queue of its own."""
    blurred = np.empty_like(picture)
    await asyncio.gather(*(filters.blur(filters.Queue(), picture[..., c], blurred[..., c]) for c in range(3)))
    return blurred


def main() -> None:
    y = np.ones(1000, np.float32)
    filters.saxpy(2, np.arange(1000, dtype=np.float32), y)
    assert y[10] == 21

    picture = np.zeros((480, 640, 3), np.float32)
    picture[100, 200] = (9, 18, 27)
    blurred = asyncio.run(blur_channels(picture))
    assert blurred[101, 201].tolist() == [1, 2, 3]

    bright = np.asarray(filters.threshold(blurred[..., 2], level=2.5))
    assert bright.sum() == 9
    print(f"{bright.sum()} bright pixels, found on {filters.Queue().accelerator}")


if __name__ == "__main__":
    main()
