"""`int` arithmetic on bytes and shorts from memory. Some results just fit 16 bits, and some just do not."""
from typing import Any

import numpy as np

from .datatypes import UINT, Array, Type
from .expressions import Expression, pure, signed
from .launch import TABLE_WORDS
from .machine import Machine

INT = Type("int")
ELEMENTS = {"uchar": np.uint8, "char": np.int8, "ushort": np.uint16, "short": np.int16}


def fetch(machine: Machine, element: str, index: Array) -> Array:
    values: Array = machine.buffer("table").view(ELEMENTS[element])[index & 255].astype(np.int64)
    return values


def pixel(element: str) -> Expression:
    return Expression(f"(int)((global const {element}*)table)[{{0}} & 255]",
                      lambda machine, index: fetch(machine, element, index), INT, (UINT,))


def with_constant(template: str, meaning: Any, *constants: int) -> list[Expression]:
    return [pure(template.replace("N", str(n)), lambda a, n=n: meaning(signed(a), n), INT) for n in constants]


def window_sum(element: str, rows: int, columns: int, term: str, meaning: Any) -> Expression:
    """Over a window of pairs of pixels, `p` and `q`."""
    def evaluate(machine: Machine, first: Array, second: Array) -> Any:
        return sum(meaning(fetch(machine, element, first + step), fetch(machine, element, second + step))
                   for step in range(rows * columns))
    return Expression(f"""({{{{ uint first = {{0}}, second = {{1}}; int sum = 0;
for (int y = 0; y < {rows}; ++y) for (int x = 0; x < {columns}; ++x) {{{{
{element} p = ((global const {element}*)table)[first + y * {columns} + x & 255];
{element} q = ((global const {element}*)table)[second + y * {columns} + x & 255];
{term}; }}}} sum; }}}})""", evaluate, INT, (UINT, UINT))


def hash_of_string(machine: Machine, gap: Array, length: Array) -> Array:
    text, total = machine.buffer("table").view(np.uint8), np.zeros_like(gap)
    for left in range(22, 0, -1):
        total = np.where(left <= length % 23, total * 31 + text[len(text) - gap % 5 * 7 - left], total)
    return total


# Some of these strings end where the buffer does.
STRING_HASH = Expression(f"""({{{{ uint gap = {{0}} % 5 * 7, length = {{1}} % 23, total = 0;
global const uchar* text = (global const uchar*)table + {4 * TABLE_WORDS} - gap - length;
for (uint i = 0; i < length; ++i) total = total * 31 + text[i]; total; }}}})""", hash_of_string, UINT, (UINT, UINT))

SOURCES = [pixel(element) for element in ("uchar", "uchar", "uchar", "char", "ushort", "short")]

SUMS = [window_sum(element, rows, columns, term, meaning)
        for element in ("uchar", "char") for rows, columns in ((1, 128), (1, 129), (1, 300), (16, 16), (13, 20))
        for term, meaning in (("sum += p > q ? p - q : q - p", lambda p, q: np.abs(p - q)),
                              ("sum += p < q ? q - p : p - q", lambda p, q: np.abs(p - q)),
                              ("sum += abs(p - q)", lambda p, q: np.abs(p - q)),
                              ("sum += p | 240", lambda p, _: p | 240),
                              ("if (p & 7) sum += q - 200", lambda p, q: np.where(p & 7, q - 200, 0)))]

OPERATIONS = [
    *with_constant("({0} * N)", np.multiply, 3, -5, 128, 129, 257, 258),
    *with_constant("({0} + N)", np.add, -128, 32512, 32513, -32768),
    *with_constant("({0} >> N)", np.right_shift, 1, 4, 15, 16),
    *with_constant("({0} << N)", np.left_shift, 2, 7, 8, 9),
    *with_constant("clamp({0}, 0, N)", lambda a, n: np.clip(a, 0, n), 255, 40000),
    pure("({0} + {1})", np.add, INT),
    pure("({0} - {1})", np.subtract, INT),
    pure("({0} * {1})", np.multiply, INT),
    pure("({0} ^ {1})", np.bitwise_xor, INT),
    pure("min({0}, {1})", np.minimum, INT),
    pure("max({0}, {1})", np.maximum, INT),
    pure("(int)min((uint){0}, (uint){1})", lambda a, b: np.minimum(a.astype(np.uint32), b.astype(np.uint32)), INT),
    pure("(int)abs({0} - {1})", lambda a, b: np.abs(signed(a - b)), INT),
    pure("({0} < {1} ? {2} : 7)", lambda a, b, c: np.where(a < b, c, 7), INT),
    pure("((uint){0} < (uint){1} ? -9 : {2})",
         lambda a, b, c: np.where(a.astype(np.uint32) < b.astype(np.uint32), -9, c), INT),
]

AS_WORD = pure("(uint){0}", lambda a: a, UINT, (INT,))
