"""The operations on a kernel's data type: any width of floating-point or integer vector.

None shows the sign or payload of a NaN, or which zero `fmin` prefers, but for those of `open_operations`.
"""
import functools
from typing import Any

import numpy as np

from .datatypes import UINT, Array, Type
from .expressions import Expression, pure, signed
from .machine import Machine


def from_library(template: str, kind: Type, scalar_template: str = "") -> Expression:
    """Must give the bits that scalar code gives for one work-item."""
    def meaning(machine: Machine, *operands: Array) -> Array:
        flat = [operand.ravel() for operand in operands]
        return machine.library(scalar_template or template, flat).reshape(operands[0].shape)
    return Expression(template, meaning, kind, pure(template, max, kind).takes)


def saturated(value: Array, dtype: Any) -> Array:
    limits = np.iinfo(dtype)
    result: Array = np.clip(np.nan_to_num(value.astype(np.float64)), limits.min, limits.max).astype(dtype)
    return result


def choice(kind: Type) -> Expression:
    return pure(f"({kind})({{0}} < {{1}} ? {{2}} : {{3}})", lambda a, b, c, d: np.where(a < b, c, d), kind)


def addition(kind: Type) -> Expression:
    return pure(f"({kind})({{0}} + {{1}})", np.add, kind)


def multiplication(kind: Type) -> Expression:
    return pure(f"({kind})({{0}} * {{1}})", np.multiply, kind)


def scaled(kind: Type) -> Expression:
    """Of a real type."""
    return pure(f"({{0}} * ({kind})(0.75f))", lambda a: a * kind.dtype.type(0.75), kind)


def multiply_add(kind: Type, a: Expression, b: Expression, c: Expression) -> Expression:
    if kind.is_real:
        return from_library(f"contracted_{kind}({{0}}, {{1}}, {{2}})", kind, "{0} * {1} + {2}").of(a, b, c)
    return addition(kind).of(multiplication(kind).of(a, b), c)


def round_trip(kind: Type) -> Expression:
    """Of a real type. The compiler may reassociate in it, so only `volatile` keeps the rounding."""
    return pure(f"rounded_{kind}({{0}}, {{1}})", lambda a, b: (a + b) - a, kind)


def real_operations(kind: Type) -> list[Expression]:
    zero, n = f"({kind})(0)", kind.suffix
    other = Type({"half": "float", "float": "half", "double": "float"}[kind.element], kind.width)
    return [
        pure("({0} - {1})", np.subtract, kind),
        pure("({0} / {1})", np.divide, kind),
        pure("(-{0})", np.negative, kind),
        scaled(kind),
        pure("sqrt(fabs({0}))", lambda a: np.sqrt(np.abs(a)), kind),
        pure("floor({0})", np.floor, kind),
        pure("rint({0})", np.rint, kind),
        pure("trunc({0})", np.trunc, kind),
        pure("ceil({0})", np.ceil, kind),
        pure(f"copysign({{0}}, isnan({{1}}) ? {zero} : {{1}})",
             lambda a, b: np.copysign(a, np.where(np.isnan(b), 0, b)), kind),
        pure(f"(clamp({{0}}, {{1}}, fmax({{1}}, ({kind})(2))) + {zero})",
             lambda a, b: np.fmin(np.fmax(a, b), np.fmax(b, 2)) + 0, kind),
        pure(f"convert_{kind}(convert_{other}({{0}}))", lambda a: a.astype(other.dtype), kind),
        pure(f"(fmin({{0}}, {{1}}) + {zero})", lambda a, b: np.fmin(a, b) + 0, kind),
        pure(f"(fmax({{0}}, {{1}}) + {zero})", lambda a, b: np.fmax(a, b) + 0, kind),
        pure(f"convert_{kind}(convert_uchar{n}_sat_rte({{0}}))", lambda a: saturated(np.rint(a), np.uint8), kind),
        pure(f"convert_{kind}(convert_int{n}_sat({{0}}))", lambda a: saturated(a, np.int32), kind),
    ]


def integer_operations(kind: Type) -> list[Expression]:
    one = kind.dtype.type(1)
    operations = [
        pure(f"({kind})({{0}} & {{1}})", np.bitwise_and, kind),
        pure(f"({kind})({{0}} >> 3)", lambda a: a >> kind.dtype.type(3), kind),
        pure("min({0}, {1})", np.minimum, kind),
        pure("max({0}, {1})", np.maximum, kind),
        pure(f"({kind})({{0}} ^ {{1}})", np.bitwise_xor, kind),
        pure(f"({kind})({{0}} - {{1}})", np.subtract, kind),
        pure(f"as_{kind}(abs({{0}}))", np.abs, kind),
        pure("hadd({0}, {1})", lambda a, b: (a >> one) + (b >> one) + (a & b & one), kind),
    ]
    if kind.dtype.itemsize < 8:
        operations += [
            pure(f"convert_{kind}_sat(convert_float{kind.suffix}({{0}}) * 1.75f)",
                 lambda a: saturated(a.astype(np.float32) * np.float32(1.75), kind.dtype), kind),
            pure("add_sat({0}, {1})", lambda a, b: saturated(a.astype(np.int64) + b, kind.dtype), kind),
        ]
    if kind.dtype.kind == "u":
        operations += [
            pure("sub_sat({0}, {1})", lambda a, b: np.maximum(a, b) - b, kind),
            pure(f"({kind})({{0}} / ({{1}} | ({kind})(1)))", lambda a, b: a // (b | one), kind),
        ]
    return operations


@functools.cache
def arithmetic(kind: Type) -> list[Expression]:
    return [addition(kind), addition(kind), multiplication(kind), multiplication(kind), choice(kind),
            *(real_operations(kind) if kind.is_real else integer_operations(kind))]


@functools.cache
def open_operations(kind: Type) -> list[Expression]:
    """The sign of a NaN or a zero that these give is the driver's choice. They have no meaning for the judge."""
    templates = ("({0} / {1})", "({0} * {1})", "({0} + {1})", "({0} - {1})", "(-{0})", "sqrt({0})", "fmin({0}, {1})",
                 "fmax({0}, {1})", "min({0}, {1})", "max({0}, {1})", "fma({0}, {1}, {2})", "fmod({0}, {1})")
    return [pure(template, lambda first, *_: first, kind) for template in templates]


def views(kind: Type) -> list[str]:
    """Ways to see the sign of a real scalar, as a `uint`."""
    word = {"half": "as_ushort({0})", "float": "as_uint({0})", "double": "(uint)(as_ulong({0}) >> 32)"}[kind.element]
    return [word, "(signbit({0}) != 0)", f"(copysign(({kind})1, {{0}}) < 0)"]


def real_argument(name: str, kind: Type) -> Expression:
    return Expression(f"({kind})({name})",
                      lambda machine: np.full(kind.shape(machine.launch.items), machine.launch.reals[name]), kind)


# A kernel calls one or two of these. Weft has another form for `pow` with a literal exponent.
MATHS = ("exp({0})", "exp2({0})", "log(fabs({0}))", "log2({0})", "sin({0})", "cos({0})", "tanh({0})", "erf({0})",
         "rsqrt({0})", "pow(fabs({0}), {1} / 11)", "atan2({0}, fabs({1}))", "fma({0}, {1}, {2})", "mad({0}, {1}, {2})")


def swizzle(components: list[int]) -> str:
    return ".s" + "".join(f"{component:x}" for component in components)


def shuffled(kind: Type, components: list[int]) -> Expression:
    return pure(f"({{0}}){swizzle(components)}", lambda a: a[components], kind)


def component(kind: Type, index: int) -> Expression:
    return pure(f"({{0}}){swizzle([index])}", lambda a: a[index], kind.scalar, (kind,))


def subscript(kind: Type) -> Expression:
    return pure(f"({{0}})[{{1}} % {kind.width}]", lambda a, i: a[i % kind.width, np.arange(i.size)], kind.scalar,
                (kind, UINT))


def splat(kind: Type) -> Expression:
    return pure(f"({kind})({{0}})", lambda a: np.tile(a, (kind.width, 1)), kind, (kind.scalar,))


@functools.cache
def compositions(kind: Type) -> list[Expression]:
    """Ways to make a vector from parts."""
    half, count = kind.width // 2, min(kind.width, 4)
    listed = ", ".join(f"{{{index % count}}}" for index in range(kind.width))
    ways = [splat(kind), pure(f"({kind})({listed})", lambda *parts: np.stack(parts * (kind.width // count)), kind,
                              (kind.scalar,) * count)]
    if kind.width != 3:
        ways += [pure(f"({kind})(({{0}}).hi, ({{1}}).lo)", lambda a, b: np.vstack((a[half:], b[:half])), kind),
                 pure(f"({kind})(({{0}}).odd, ({{1}}).even)", lambda a, b: np.vstack((a[1::2], b[::2])), kind)]
    return ways


def from_uint(kind: Type) -> Expression:
    return pure(f"({kind})(int){{0}}", signed, kind, (UINT,))


def bits(kind: Type) -> Expression:
    """A `uint` that depends on every bit of a scalar."""
    def meaning(value: Array) -> Array:
        word = value.view(f"u{kind.dtype.itemsize}").astype(np.uint64) if kind.is_real else value.astype(np.uint64)
        word = word ^ word >> np.uint64(32)
        return np.where(np.isnan(value), np.uint64(1), word)
    return pure(f"bits_{kind}({{0}})", meaning, UINT, (kind,))


def comparison(kind: Type) -> Expression:
    if kind.width == 1:
        return pure("(uint)({0} < {1})", np.less, UINT, (kind, kind))
    return pure("(uint)any({0} < {1})", lambda a, b: (a < b).any(axis=0), UINT, (kind, kind))
