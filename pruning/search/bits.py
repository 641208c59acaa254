"""Sets of examples as bits, 64 to a word."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic, overload

from pruning.jit import subroutine

WORD = 64


def count_bits(word: np.uint64) -> int:
    return int(word).bit_count()


@intrinsic
def _popcount(_context: Any, _word: Any) -> Any:
    return types.int64(types.uint64), lambda _, builder, __, words: builder.ctpop(words[0])


@overload(count_bits, strict=False)
def _count_bits_compiled(word: Any) -> Callable[[Any], int]:
    return lambda word: _popcount(word)  # type: ignore[call-arg]  # Numba gives the context.


@subroutine
def where_equal(values: np.ndarray, word: int, value: int) -> np.uint64:
    """A bit for each of this word's 64 `values` that equals `value`."""
    found, part = np.uint64(0), values[WORD * word : WORD * (word + 1)]
    for bit in range(WORD):
        found |= np.uint64(part[bit] == value) << np.uint64(bit)
    return found


@subroutine
def list_bits(bits: np.uint64, word: int, places: np.ndarray, count: int) -> int:
    """Append the examples in this word to the first `count` of `places`. Returns the new count."""
    while bits:
        rest = bits & (bits - np.uint64(1))
        places[count] = WORD * word + count_bits((bits ^ rest) - np.uint64(1))
        bits, count = rest, count + 1
    return count
