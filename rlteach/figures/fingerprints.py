"""Tells whether the still part of a picture has changed."""

from collections.abc import Hashable
from typing import Any

import numpy as np


def fingerprint(value: Any) -> Hashable:
    """Equal for two values that would be drawn alike."""
    if isinstance(value, np.ndarray):
        return value.shape, str(value.dtype), value.tobytes()
    if isinstance(value, tuple | list | set | dict):
        parts = value.items() if isinstance(value, dict) else value
        return type(value), tuple(map(fingerprint, parts))
    return (type(value), value) if isinstance(value, Hashable) else object()
