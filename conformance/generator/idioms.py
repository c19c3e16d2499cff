"""Whole small loops and divisions, each in the form that one optimisation looks for, or just beside it."""
from typing import Any

import numpy as np

from .datatypes import Array
from .expressions import Expression, pure, signed, toward_zero, wide


def shared_out(width: int, end: int, step: int) -> Expression:
    """Work-items start at different places. For some ends they all make as many trips."""
    def meaning(start: Array, total: Array) -> Array:
        for offset in range(0, end, step):
            i = start % width + offset
            total = np.where(i < end, total * 5 + i, total)
        return total
    return pure(f"({{{{ uint start = {{0}}, total = {{1}}; "
                f"for (int i = start % {width}; i < {end}; i += {step}) total = total * 5 + i; total; }}}})", meaning)


def rare_case_in_loop(seed: Array, total: Array) -> Array:
    exponent = (seed & 15) + np.where(seed & 48, 140, 0).astype(np.uint32)
    for _ in range(40):
        total = total * 3 + exponent
    return total


def random_walks(state: Array) -> Array:
    total = np.zeros_like(state)
    for turn in range(5):
        is_walking, steps = np.ones(state.shape, bool), np.zeros_like(state)
        while is_walking.any():
            state = np.where(is_walking, state * 1664525 + 1013904223, state).astype(np.uint32)
            steps += is_walking
            is_walking &= state >> 30 != 0
        total = total * 7 + steps + turn
    return total ^ state


LOOPS = [
    *(shared_out(*sizes) for sizes in ((16, 64, 16), (16, 65, 16), (16, 63, 16), (8, 640, 16), (17, 64, 16))),
    pure("({{ uint seed = {0}, total = {1}; float x = (seed & 48 ? 1 : 0x1p-140f) * (1 << (seed & 15)); "
         "for (int i = 0; i < 40; ++i) total = total * 3 + (int)rint(log2(x)) + 140; total; }})", rare_case_in_loop),
    pure("({{ uint state = {0}, total = 0; for (int turn = 0; turn < 5; ++turn) {{ uint steps = 0; "
         "do {{ state = state * 1664525u + 1013904223u; ++steps; }} while (state >> 30); "
         "total = total * 7 + steps + turn; }} total ^ state; }})", random_walks),
]


def remainder(dividend: Array, divisor: Any) -> Any:
    return dividend - toward_zero(dividend, divisor) * divisor


def digits(number: Array, base: Array) -> Any:
    quotient = toward_zero(number, abs(base)) * np.sign(base)
    return (number - quotient * base) * 9 + quotient


# Of 64 bits, with operands that fit 48 in all lanes of a vector, in some, or in none.
DIVISIONS = [
    pure("(uint)((ulong){0} * 3 / (({1} & 1023) + 1ul))", lambda a, b: wide(a) * 3 // (wide(b & 1023) + 1)),
    pure("(uint)(((ulong){0} + (({1} & 511ul) << 40)) % 1000003)",
         lambda a, b: (wide(a) + (wide(b & 511) << 40)) % 1000003),
    pure("(uint)(((long)(int){0} - 5) / ({1} + 1l))",
         lambda a, b: toward_zero(signed(a) - 5, b.astype(np.int64) + 1)),
    pure("(uint)(((long)(int){0} * 7) % (({1} & 63) + 2l))",
         lambda a, b: remainder(signed(a) * 7, signed(b & 63) + 2)),
    pure("({{ long all = (long)(int){0} * 3, by = ({1} & 7) * 2 - 5l; (uint)(all % by * 9 + all / by); }})",
         lambda a, b: digits(signed(a) * 3, signed(b & 7) * 2 - 5)),
    pure("(uint)(((long)(int){0} + 2147483600) / -7)",
         lambda a: -toward_zero(signed(a) + 2147483600, np.array(7))),
]
