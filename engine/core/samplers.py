"""Quick ways to fill a tile of `random_source.Stream` from a generator's raw bits."""

import math

import numpy as np
from numpy.random import Generator

from .random_source import Numbers

_UNIFORM_SCALE = np.float32(2.0**-32 * (1 - 2.0**-24))
"""Just below 2⁻³², as the largest 32-bit numbers round up to 2³² in single precision."""


def words(generator: Generator, shape: tuple[int, ...]) -> Numbers:
    """The same 32-bit numbers as `Generator.integers` gives, in half the time."""
    pairs = generator.bit_generator.random_raw(math.prod(shape) // 2)
    return pairs.astype("<u8", copy=False).view("<u4").reshape(shape)


def single_uniforms(generator: Generator, shape: tuple[int, ...]) -> Numbers:
    """Strictly between 0 and 1, in single precision, and as fine as 2⁻³² near 0."""
    uniforms = words(generator, shape).astype(np.float32)
    uniforms += 0.5
    uniforms *= _UNIFORM_SCALE
    return uniforms


def single_normals(generator: Generator, shape: tuple[int, ...]) -> Numbers:
    """By Box and Muller's method, in single precision. They reach 6.7 standard deviations."""
    height, turn = normals = single_uniforms(generator, (2, math.prod(shape) // 2))
    radius, angle = np.sqrt(-2 * np.log(height)), 2 * math.pi * turn
    np.multiply(radius, np.cos(angle), out=normals[0])
    np.multiply(radius, np.sin(angle), out=normals[1])
    return normals.reshape(shape)
