"""Head orientations as quaternions (x, y, z, w), and the distance between two traces of them."""

from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from helpers.errors import InputError


def from_angles(yaw: Any, pitch: Any) -> Any:
    """Yaw is degrees clockwise from north, and pitch degrees up. The axes are glTF's: X east, Y up, -Z north."""
    return Rotation.from_euler("YX", np.stack([np.negative(yaw), pitch], -1), degrees=True).as_quat()


def _unit(trace: Any) -> Any:
    trace = np.asarray(trace, dtype=float)
    if trace.ndim != 2 or trace.shape[1] != 4 or not len(trace):
        raise InputError(f"A trace must have the shape (n, 4), with n above 0; got {trace.shape}.")
    lengths = np.linalg.norm(trace, axis=1, keepdims=True)
    if not (np.isfinite(lengths) & (lengths > 0)).all():
        raise InputError("A trace holds a quaternion that is zero or not a number. Drop those rows.")
    return trace / lengths


def dtw(a: Any, b: Any) -> float:
    """Dynamic time warping with the cost 2 arccos|q1.q2|, divided by the mean length. In radians."""
    a, b = _unit(a), _unit(b)
    above = np.concatenate([[0.0], np.full(len(b), np.inf)])
    for q in a:
        cost = 2 * np.arccos(np.minimum(np.abs(b @ q), 1))
        # A best path enters this row at some column and then runs right, so the row is a running minimum.
        total = np.cumsum(cost)
        entered = np.minimum(above[1:], above[:-1]) - (total - cost)
        above = np.concatenate([[np.inf], total + np.minimum.accumulate(entered)])
    return max(0.0, float(above[-1])) / ((len(a) + len(b)) / 2)
