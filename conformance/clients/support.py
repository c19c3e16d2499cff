"""What the scenarios share."""
import subprocess
import sys
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]


def output_of(*command: object, feed: bytes = b"") -> bytes:
    """Shows what the command said only if it fails."""
    finished = subprocess.run([str(word) for word in command], input=feed, capture_output=True)
    if finished.returncode != 0:
        said = (finished.stdout + finished.stderr)[-4000:].decode(errors="replace")
        sys.exit(f"{command[0]} ended with status {finished.returncode}:\n{said}")
    return finished.stdout


def expect_close(what: str, actual: Array, expected: Array, tolerance: float = 0) -> None:
    """No element may be off by more than `tolerance`, or be a NaN."""
    assert actual.shape == expected.shape, f"{what}: the shape is {actual.shape}, not {expected.shape}"
    error = np.abs(actual.astype(np.complex128) - expected).max()
    assert error <= tolerance, f"{what}: off by up to {error:g}, and {tolerance:g} is allowed"


def picture(height: int, width: int, channels: int) -> Array:
    """Waves, edges and a little noise, in bytes."""
    y, x, channel = np.ogrid[:height, :width, :channels]
    waves = 110 + 60 * np.sin(x / 17 + channel) * np.cos(y / 23) + 40 * ((x // 32 + y // 32) % 2)
    return np.array(waves + np.random.default_rng(1).integers(-8, 9, waves.shape), np.uint8)
