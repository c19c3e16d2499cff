"""Signed arithmetic that overflows, which Weft defines to wrap, and the uses in which that shows.

Every value is passed as a `uint`. The casts leave no trace in the compiler.
"""
import numpy as np

from .expressions import pure, signed, toward_zero
from .places import LAST, element, masked, of_operands

LARGE = (1103515245, 1376312589, 789221, 15731, 16777619, 0x9E3779B9, 0x7FFFFFF0, 0x7FFFFFFF, 0x40000000, 0x80000005,
         1 << 26, 65536)

OVERFLOWS = [
    pure("(uint)((int){0} + (int){1})", np.add),
    pure("(uint)((int){0} - (int){1})", np.subtract),
    pure("(uint)((int){0} * (int){1})", np.multiply),
    pure("(uint)((int){0} * (int){1} + (int){2})", lambda a, b, c: a * b + c),
    pure("(uint)((int){0} * (int){0})", np.square),
    pure("(uint)(-(int){0})", np.negative),
    pure("(uint)(((int){0} << 13) ^ (int){0})", lambda a: a << 13 ^ a),
]

USES = [
    pure("(uint)((int){0} < 0)", lambda a: signed(a) < 0),
    pure("(uint)((int){0} > (int){1})", lambda a, b: signed(a) > signed(b)),
    pure("(uint)((int){0} + (int){1} > (int){0})", lambda a, b: signed(a + b) > signed(a)),
    pure("(abs((int){0}) % 1000)", lambda a: np.abs(signed(a)) % 1000),
    pure("(uint)((int){0} < 0 ? -(int){0} : (int){0})", lambda a: np.abs(signed(a))),
    pure("(uint)max((int){0}, 0)", lambda a: np.maximum(signed(a), 0)),
    pure("(uint)((int){0} / 7)", lambda a: toward_zero(signed(a), np.array(7))),
    pure("(uint)((int){0} * 6 / 3)", lambda a: toward_zero(signed(a * 6), np.array(3))),
    pure("(uint)((int){0} % 16)", lambda a: np.fmod(signed(a), 16)),
    pure("(uint)((int){0} >> 20)", lambda a: signed(a) >> 20),
    pure("({0} & 0x7fffffff)", lambda a: a & 0x7FFFFFFF),
    pure("(uint)((long)(int){0} >> 16)", lambda a: signed(a) >> 16),
    pure("(uint)((long)(int){0} * 0x61c8864680b583eb < 0)", lambda a: signed(a) * 0x61C8864680B583EB < 0),
    pure("as_uint((float)(int){0})", lambda a: signed(a).astype(np.float32).view(np.uint32)),
]

TABLE = [
    element("table", masked(LAST + 1)),
    element("table", of_operands("(int){0} % 500 + 500", lambda i: np.fmod(signed(i), 500) + 500)),
    element("table", of_operands("((int){0} >> 22) + 512", lambda i: (signed(i) >> 22) + 512)),
    element("table", of_operands(f"clamp((int){{0}}, 0, {LAST})", lambda i: np.clip(signed(i), 0, LAST))),
    element("table", of_operands("(int){0}", lambda i: i),
            guard=of_operands(f"(int){{0}} >= 0 && (int){{0}} <= {LAST}", lambda i: i <= LAST)),
    # It wraps all the way round, back into the table.
    element("table", of_operands("(int)({0} & 511) + greatest + greatest + 2", lambda i: i & 511)),
]
