"""Numbers whose range the compiler can work out, and the conversions and comparisons that it then simplifies.

Some ranges just fit and some just do not. Nothing here shows the sign of a zero.
"""
from typing import Any

import numpy as np

from .datatypes import UINT, Array, Type
from .expressions import Expression, pure, signed, wide
from .operations import saturated

FLOAT = Type("float")
ROUNDINGS: dict[str, Any] = {"": np.trunc, "_rte": np.rint, "_rtn": np.floor}


def real(value: Array) -> Array:
    return value.astype(np.float32)


def scaled(factor: float) -> Expression:
    return pure(f"({{0}} * {factor}f)", lambda a: a * np.float32(factor), FLOAT)


SOURCES = [pure(template, meaning, FLOAT, (UINT,)) for template, meaning in (
    ("(float)({0} & 63)", lambda a: a & 63),
    ("(float)(uchar){0}", lambda a: a & 255),
    ("(float)(char){0}", lambda a: a.astype(np.int8)),
    ("(float)(short){0}", lambda a: a.astype(np.int16)),
    ("(float)(~{0} >> 2)", lambda a: ~a >> 2),
    ("(float)(~{0} >> 1)", lambda a: ~a >> 1),
    ("(float)(int){0}", signed),
    # It has no bound, and may be NaN.
    ("((float)({0} & 12) / (float)({0} & 3))", lambda a: real(a & 12) / real(a & 3)),
)]

OPERATIONS = [
    scaled(0.299), scaled(-1.5), scaled(257.0),
    pure("({0} + {1})", np.add, FLOAT),
    pure("({0} - {1})", np.subtract, FLOAT),
    pure("({0} * {1})", np.multiply, FLOAT),
    pure("({0} / 0.3f)", lambda a: a / np.float32(0.3), FLOAT),
    pure("fmin({0}, {1})", np.fmin, FLOAT),
    pure("fmax({0}, {1})", np.fmax, FLOAT),
    pure("fmax({0}, 40.5f)", lambda a: np.fmax(a, 40.5), FLOAT),
    pure("ceil(fabs({0}) * 0.7f)", lambda a: np.ceil(np.abs(a) * np.float32(0.7)), FLOAT),
    pure("clamp({0}, -200.0f, 100.0f)", lambda a: np.fmin(np.fmax(a, -200), 100), FLOAT),
    pure("({0} < 9 ? {1} : 300.0f)", lambda a, b: np.where(a < 9, b, 300), FLOAT),
]


def conversion(element: str, rounding: str) -> Expression:
    rounded = ROUNDINGS[rounding]
    return pure(f"(uint)convert_{element}_sat{rounding}({{0}})", lambda a: saturated(rounded(a), Type(element).dtype),
                UINT, (FLOAT,))


USES = [
    *(conversion(element, rounding) for element in ("uchar", "short", "ushort", "int", "uint")
      for rounding in ROUNDINGS),
    pure("(uint)(int)clamp({0}, -256.0f, 255.0f)", lambda a: np.fmin(np.fmax(a, -256), 255).astype(np.int32), UINT,
         (FLOAT,)),
    pure("(uint)({0} > -128.0f)", lambda a: a > -128, UINT, (FLOAT,)),
    pure("(uint)({0} >= 255.0f)", lambda a: a >= 255, UINT, (FLOAT,)),
]

# Of 64 bits, with a widened operand. The first three would come out the same in 32.
WIDE_COMPARISONS = [
    pure("(uint)((int){0} < (long)(short){1} * 3 - 7)", lambda a, b: signed(a) < signed(b.astype(np.int16)) * 3 - 7),
    pure("(uint)({0} <= (ulong)({1} >> 2) * 3)", lambda a, b: a <= wide(b >> 2) * 3),
    pure("(uint)((int){0} == (long)({1} & 63) - 3)", lambda a, b: signed(a) == signed(b & 63) - 3),
    pure("(uint)((long){0} > (long)(short){1} * 3)", lambda a, b: a > signed(b.astype(np.int16)) * 3),
    pure("(uint)((int){0} < (long)({1} >> 1) + 40)", lambda a, b: signed(a) < signed(b >> 1) + 40),
    pure("(uint)({0} < (ulong){1} + 40)", lambda a, b: a < wide(b) + 40),
    Expression("(uint)(get_global_id(0) + 3 < {0})", lambda machine, a: machine.values["x"] + 3 < a, takes=(UINT,)),
]
