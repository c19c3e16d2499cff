"""Expressions of type `uint`, each with its OpenCL C and its meaning side by side."""
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .machine import PRIVATE_WORDS, TABLE_WORDS, Array, Machine


@dataclass(frozen=True)
class Expression:
    template: str
    meaning: Callable[..., Any]  # of the machine and the operands' values
    operands: tuple["Expression", ...] = ()

    def code(self) -> str:
        return self.template.format(*(operand.code() for operand in self.operands))

    def evaluate(self, machine: Machine) -> Array:
        value = self.meaning(machine, *(operand.evaluate(machine) for operand in self.operands))
        return np.broadcast_to(np.asarray(value).astype(np.uint32), machine.everyone.shape)

    def of(self, *operands: "Expression") -> "Expression":
        return Expression(self.template, self.meaning, operands)

    @property
    def arity(self) -> int:
        return sum(f"{{{index}}}" in self.template for index in range(3))


def constant(value: int) -> Expression:
    return Expression(f"{value}u", lambda _: value)


def named(name: str) -> Expression:
    return Expression(f"(uint){name}" if name.startswith("get_") else name, lambda machine: machine.values[name])


def pure(template: str, meaning: Callable[..., Any]) -> Expression:
    return Expression(template, lambda _, *operands: meaning(*operands))


def signed(value: Array) -> Array:
    return value.astype(np.int32).astype(np.int64)


def wide(value: Array) -> Array:
    return value.astype(np.uint64)


def toward_zero(dividend: Array, divisor: Array) -> Any:
    return np.sign(dividend) * (np.abs(dividend) // divisor)


ADD = pure("({0} + {1})", np.add)
SUBTRACT = pure("({0} - {1})", np.subtract)
MULTIPLY = pure("({0} * {1})", np.multiply)
AND = pure("({0} & {1})", np.bitwise_and)
REMAINDER = pure("({0} % max({1}, 1u))", lambda a, b: a % np.maximum(b, 1))

# What an index is made of. The second operand is usually the same for all work-items.
INDEXING = [
    ADD, ADD, SUBTRACT, SUBTRACT, MULTIPLY, AND, REMAINDER,
    pure("({0} / max({1}, 1u))", lambda a, b: a // np.maximum(b, 1)),
    pure("(uint)((int){0} / max((int){1}, 1))", lambda a, b: toward_zero(signed(a), np.maximum(signed(b), 1))),
    pure("(uint)((int){0} % max((int){1}, 1))", lambda a, b: np.fmod(signed(a), np.maximum(signed(b), 1))),
    pure("({0} << {1})", lambda a, b: a << (b & 31)),
    pure("({0} >> {1})", lambda a, b: a >> (b & 31)),
    pure("(uint)((int){0} >> {1})", lambda a, b: signed(a) >> (b & 31)),
    pure("({0} | {1})", np.bitwise_or),
    pure("min({0}, {1})", np.minimum),
    pure("max({0}, {1})", np.maximum),
    pure("(uint)min((int){0}, (int){1})", lambda a, b: np.minimum(signed(a), signed(b))),
    pure("(uint)max((int){0}, (int){1})", lambda a, b: np.maximum(signed(a), signed(b))),
    pure("sub_sat({0}, {1})", lambda a, b: np.where(a > b, a - b, 0)),
    pure("(uint)(uchar)({0} + {1})", lambda a, b: (a + b) & 0xFF),
    pure("(uint)(short)({0} + {1})", lambda a, b: (a + b).astype(np.int16)),
    pure("(uint)(((ulong){0} + {1}) >> 1)", lambda a, b: (wide(a) + b) >> np.uint64(1)),
    pure("(uint)(((long)(int){0} - (int){1}) >> 8)", lambda a, b: (signed(a) - signed(b)) >> 8),
]

COMPARISONS = [
    pure("(uint)({0} < {1})", np.less),
    pure("(uint)({0} >= {1})", np.greater_equal),
    pure("(uint)({0} == {1})", np.equal),
    pure("(uint)({0} != {1})", np.not_equal),
    pure("(uint)((int){0} < (int){1})", lambda a, b: signed(a) < signed(b)),
    pure("(uint)((int){0} > (int){1})", lambda a, b: signed(a) > signed(b)),
]

ARITHMETIC = [
    *INDEXING, *COMPARISONS,
    pure("({0} ^ {1})", np.bitwise_xor),
    pure("(~{0})", np.invert),
    pure("({0} ? {1} : {2})", np.where),
    pure("(uint)({0} && {1})", np.logical_and),
    pure("({1} ? {0} / {1} : 7u)", lambda a, b: np.where(b, a // np.maximum(b, 1), 7)),
    pure("({1} ? (uint)(((ulong){0} << 9) / {1}) : 0u)",
         lambda a, b: np.where(b, (wide(a) << np.uint64(9)) // np.maximum(b, 1), 0)),
    pure("mul_hi({0}, {1})", lambda a, b: wide(a) * b >> np.uint64(32)),
    pure("rotate({0}, {1})", lambda a, b: wide(a) * np.uint64(0x1_0000_0001) >> wide(32 - (b & 31))),
    pure("as_uint((float){0} / (float)({1} | 1))",
         lambda a, b: (a.astype(np.float32) / (b | 1).astype(np.float32)).view(np.uint32)),
    pure("(uint)as_uchar4({0}).z", lambda a: a >> 16 & 0xFF),
    pure("((uint2)({0}, {1}) + (uint2)(1, {2})).yx.x", lambda _, b, c: b + c),
]

LAST = TABLE_WORDS - 1


def as_bytes(machine: Machine) -> Array:
    return machine.table.view(np.uint8)


# Reads of memory that nothing writes, by every way of keeping an index within it.
TABLE_READS = [
    Expression(f"table[{{0}} & {LAST}]", lambda machine, i: machine.table[i & LAST]),
    Expression("table[{0} % 1000]", lambda machine, i: machine.table[i % 1000]),
    Expression(f"table[clamp((int){{0}}, 0, {LAST})]", lambda machine, i: machine.table[np.clip(signed(i), 0, LAST)]),
    Expression(f"({{0}} <= {LAST} ? table[{{0}}] : 5u)",
               lambda machine, i: np.where(i <= LAST, machine.table[i & LAST], 5)),
    Expression(f"({{0}} <= {LAST} ? table[{LAST} - {{0}}] : 6u)",
               lambda machine, i: np.where(i <= LAST, machine.table[~i & LAST], 6)),
    Expression("table[(uchar){0}]", lambda machine, i: machine.table[i & 0xFF]),
    Expression("({0} < 4096 ? (uint)((global const uchar*)table)[{0}] : 9u)",
               lambda machine, i: np.where(i < 4096, as_bytes(machine)[i % 4096], 9)),
    Expression("((global const uint4*)table)[{0} & 255].z", lambda machine, i: machine.table[(i & 255) * 4 + 2]),
    Expression("sum3(vload3(min({0}, 340u), table))",
               lambda machine, i: sum(machine.table[np.minimum(i, 340) * 3 + k] for k in range(3))),
]

PRIVATE_READ = Expression(f"own[{{0}} % {PRIVATE_WORDS}]",
                          lambda machine, i: machine.private[machine.everyone, i % PRIVATE_WORDS])
