"""Counter-based random numbers (SplitMix64): draw k is a hash of k, so loops over draws vectorise.

A kernel calls `take` once for a block of draws, then reads any of them by index.
"""

import math

import numpy as np
from numpy.typing import NDArray

from swarm.arrays import Floats
from swarm.numerics.functions import cos, from_bits, log, sin
from swarm.numerics.kernel import inline, kernel
from swarm.state import Stateful

Stream = NDArray[np.uint64]
"""One counter, in an array so that kernels can advance it."""
Block = np.uint64

Bulk = NDArray[np.int32]

_STEP = np.uint64(0x9E3779B97F4A7C15)


class Random(Stateful):
    """A stream of draws. Each seed, and each `path` under it, starts at an unrelated place."""

    def __init__(self, seed: int, *path: int) -> None:
        self.stream: Stream = np.zeros(1, np.uint64)
        for part in (seed, *path):
            _jump(self.stream, np.uint64(part % 2**64))

    def spawn(self) -> "Random":
        """A new, independent stream."""
        return Random(_next_seed(self.stream))

    def uniform(self, *shape: int) -> Floats:
        out = np.empty(shape)
        fill_uniform(self.stream, out.reshape(-1))
        return out

    def normal(self, *shape: int) -> Floats:
        out = np.empty(shape)
        fill_normal(self.stream, out.reshape(-1))
        return out

    def permutation(self, count: int) -> NDArray[np.int64]:
        return np.argsort(self.uniform(count))


def ahead(stream: Stream, count: int) -> Stream:
    """A copy of a stream, as it will be after `count` draws."""
    return stream + np.uint64(int(count) * int(_STEP) % 2**64)


@inline
def take(stream: Stream, count: int) -> Block:
    """Reserve the next `count` draws."""
    block: Block = stream[0]
    stream[0] = skip(block, count)
    return block


@inline
def bits(block: Block, index: int) -> np.uint64:
    z = block + np.uint64(index + 1) * _STEP
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inline
def uniform(block: Block, index: int) -> float:
    """Draw `index` of the block, in [0, 1) with 52 random bits."""
    return from_bits(np.int64(bits(block, index) >> np.uint64(12)) | 0x3FF0000000000000) - 1.0


@inline
def uniform_pair(block: Block, index: int) -> tuple[float, float]:
    """Two numbers in (0, 1), with 32 random bits each, for the price of one."""
    z = bits(block, index)
    high, low = float(np.int32(z >> np.uint64(32))), float(np.int32(z))
    return high * 2.0**-32 + (0.5 + 2.0**-33), low * 2.0**-32 + (0.5 + 2.0**-33)


@inline
def normal_pair(block: Block, index: int) -> tuple[float, float]:
    """Two standard normal numbers (Box and Muller)."""
    u, v = uniform_pair(block, index)
    radius = math.sqrt(-2.0 * log(u))
    return radius * cos(2 * math.pi * v), radius * sin(2 * math.pi * v)


def new_bulk(count: int) -> Bulk:
    """Room for at least `count` draws, in whole vectors."""
    return np.zeros(-(-count // 8) * 8, np.int32)


@inline
def skip(block: Block, count: int) -> Block:
    """The draws that follow the first `count` of a block."""
    return block + np.uint64(count) * _STEP


@inline
def bulk_draw(block: Block, index: int) -> np.int32:
    """A 32-bit number for `scaled` to read. It takes no 64-bit product, which AVX2 lacks."""
    # Numba widens every result to 64 bits. LLVM undoes that only if all the inputs are narrow.
    word = np.uint32
    counter = word(word(block) + word(word(index + 1) * word(_STEP)))
    key = word(block >> np.uint64(32))
    z = word(word(counter ^ word(counter >> word(16))) * word(0x21F0AAAD) + key)
    return np.int32(word(word(z ^ word(z >> word(15))) * word(0x735A2D97)))


@inline
def refill(block: Block, bulk: Bulk) -> None:
    """In a loop of their own, draws cost a third of what `uniform_pair` does."""
    for i in range(bulk.size):
        bulk[i] = bulk_draw(block, i)


@inline
def scaled(draw: np.int32, low: float, high: float) -> float:
    """A bulk draw as a uniform number in [low, high)."""
    return float(draw) * ((high - low) * 2.0**-32) + (low + high) / 2


@kernel
def fill_uniform(stream: Stream, out: Floats) -> None:
    block = take(stream, out.size)
    for i in range(out.size):
        out[i] = uniform(block, i)


@kernel
def fill_normal(stream: Stream, out: Floats) -> None:
    half = out.size // 2
    block = take(stream, half + 1)
    first, second = out[:half], out[half:]
    for i in range(half):
        first[i], second[i] = normal_pair(block, i)
    if out.size % 2:
        second[half] = normal_pair(block, half)[0]


@kernel
def _jump(stream: Stream, part: np.uint64) -> None:
    stream[0] = bits(stream[0] ^ part, 0)


@kernel
def _next_seed(stream: Stream) -> int:
    return bits(take(stream, 1), 0)  # type: ignore[return-value]
