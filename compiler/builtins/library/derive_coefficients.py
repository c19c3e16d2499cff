#!/usr/bin/python3
"""Prints coefficients.h: the polynomials and long constants of the maths library. Needs mpmath.

usage: derive_coefficients.py | clang-format-22 > coefficients.h
"""
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import mpmath as mp

mp.mp.prec = 200

Real = Any
Function = Callable[[Real], Real]

PRECISION = {"float": 24, "double": 53}
GRID_POINTS = 400
EXCHANGES = 6


def rounded(value: Real, bits: int, rounding: str = "n") -> Real:
    return mp.mpf(value, prec=bits, rounding=rounding)


def literal(value: Real, kind: str) -> str:
    digits, exponent = float(value).hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{exponent}{'f' if kind == 'float' else ''}"


@dataclass
class Sample:
    x: Real
    target: Real
    weight: Real

    def error(self, coefficients: list[Real]) -> Real:
        return (mp.polyval(coefficients[::-1], self.x) - self.target) * self.weight


def alternating_peaks(errors: list[Real], count: int) -> list[int]:
    peaks = [0]
    for index, error in enumerate(errors):
        if (error < 0) != (errors[peaks[-1]] < 0):
            peaks.append(index)
        elif abs(error) > abs(errors[peaks[-1]]):
            peaks[-1] = index
    while len(peaks) > count:
        sizes = [abs(errors[peak]) for peak in peaks]
        least = sizes.index(min(sizes))
        if 0 < least < len(peaks) - 1 and len(peaks) > count + 1:
            first = least - (sizes[least - 1] < sizes[least + 1])
            del peaks[first:first + 2]
        else:
            del peaks[0 if sizes[0] < sizes[-1] else -1]
    return peaks


def remez(samples: list[Sample], start: list[Real], fixed: int) -> list[Real]:
    """Lowers the greatest error of the polynomial `start`, leaving its first `fixed` coefficients alone."""
    powers = range(fixed, len(start))
    count = len(powers) + 1
    # Dividing by the lowest free power keeps the signs alternating on an interval around zero.
    signs = [mp.sign(sample.x) ** fixed for sample in samples]
    nodes = [int((index + 0.6) * len(samples) / (count + 0.5)) for index in range(count)]
    coefficients, tried = start, []
    for _ in range(EXCHANGES):
        errors = [sample.error(coefficients) * sign for sample, sign in zip(samples, signs)]
        tried.append((max(abs(error) for error in errors), coefficients))
        if len(peaks := alternating_peaks(errors, count)) == count:
            nodes = peaks
        rows = [[samples[node].x ** power * samples[node].weight for power in powers] + [(-1) ** index * signs[node]]
                for index, node in enumerate(nodes)]
        solution = mp.lu_solve(mp.matrix(rows), [-samples[node].error(start[:fixed] or [0]) for node in nodes])
        coefficients = start[:fixed] + list(solution)[:-1]
    return min(tried)[1]


def polynomial(name: str, meaning: str, target: Function, low: Real, high: Real, terms: dict[str, int],
               weight: Function | None = None, known: tuple[Real, ...] = ()) -> None:
    """By default the relative error is minimised. Each rounding is made up for by the coefficients after it."""
    points = [(low + high) / 2 - (high - low) / 2 * mp.cospi(mp.mpf(index + 0.5) / GRID_POINTS)
              for index in range(GRID_POINTS)]
    samples = [Sample(x, target(x), abs(weight(x) if weight else 1 / target(x))) for x in points]
    print(f"\n// {meaning}, on [{mp.nstr(mp.mpf(low), 4)}, {mp.nstr(mp.mpf(high), 4)}].")
    for kind, count in terms.items():
        chosen = [*known] + [0] * (count - len(known))
        for index in range(len(known), count):
            chosen = remez(samples, chosen, index)
            chosen[index] = rounded(chosen[index], PRECISION[kind])
        error = max(abs(sample.error(chosen)) for sample in samples)
        values = ", ".join(literal(value, kind) for value in chosen)
        print(f"INLINE {kind} {name}({kind} x) {{  // Error {float(error):.1e}\nreturn horner(x, {values}); }}")


def constant(name: str, value: Real, parts: int, spare_bits: tuple[int, int] = (0, 0), rounding: str = "n") -> None:
    """`value` as a sum. The first part may leave its low bits zero, so that small multiples of it are exact."""
    columns = []
    for (kind, bits), spare in zip(PRECISION.items(), spare_bits):
        terms = [rounded(value, bits - spare, rounding)]
        while len(terms) < parts:
            terms.append(rounded(value - sum(terms), bits, rounding if len(terms) < parts - 1 else "n"))
        columns.append([literal(term, kind) for term in terms])
    for suffix, (single, double) in zip(["High", "Middle", "Low"] if parts == 3 else ["High", "Low"], zip(*columns)):
        print(f"template <class T> constexpr T k{name}{suffix} = sizeof(T) == 4 ? {single} : {double};")


def both(single: int, double: int) -> dict[str, int]:
    return {"float": single, "double": double}


def exponentials() -> None:
    half = mp.mpf("0.5001")
    for name, base in ("exp", mp.e), ("exp2", 2), ("exp10", 10):
        reach = half * mp.log(2, base)
        polynomial(f"{name}NearZero", f"{name}(x)", lambda x: base ** x, -reach, reach, both(6, 12), known=(1,))
    polynomial("fineExp2NearZero", "exp2(x)", lambda x: 2 ** x, -half, half, both(7, 12), known=(1,))
    polynomial("roughExp2NearZero", "exp2(x)", lambda x: 2 ** x, -half, half, {"float": 4}, known=(1,))
    polynomial("expm1Tail", "(expm1(x) - x) / x^2", lambda x: (mp.expm1(x) - x) / x ** 2, -half * mp.ln2, half * mp.ln2,
               both(5, 11), lambda x: x ** 2 / mp.expm1(x))


def logarithms() -> None:
    low, high = mp.sqrt(0.5) - 1, mp.sqrt(2) - 1
    polynomial("log1pTail", "(log1p(x) - x) / x^2", lambda x: (mp.log1p(x) - x) / x ** 2, low, high, {"float": 8},
               lambda x: x ** 2 / mp.log1p(x))
    for name, terms in ("nativeLog2Ratio", 7), ("roughLog2Ratio", 4):
        polynomial(name, "log2(1 + x) / x", lambda x: mp.log1p(x) / x / mp.ln2, low, high, {"float": terms})

    def tail(z: Real) -> Real:
        return (2 * mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - 2) / z
    reach = (high / (2 + high)) ** 2
    polynomial("atanhTail", "(2 atanh(s) - 2s) / s^3 for x = s^2", tail, 0, reach, {"double": 7}, lambda z: z / 2)
    polynomial("powTail", "(2 atanh(s) - 2s) / (s^3 ln 2) for x = s^2", lambda z: tail(z) / mp.ln2, 0, reach,
               {"float": 3}, lambda z: z / 3)
    polynomial("powTail", "(2 atanh(s) - 2s - 2s^3/3) / (s^5 ln 2) for x = s^2",
               lambda z: (tail(z) - mp.mpf(2) / 3) / z / mp.ln2, 0, reach, {"double": 7}, lambda z: z * z / 3)


def trigonometry() -> None:
    def ratio(function: Function) -> Function:
        return lambda z: function(mp.sqrt(z)) / mp.sqrt(z)
    octant = (mp.pi / 4 + 0.045) ** 2
    polynomial("octantSinRatio", "sin(r) / r for x = r^2", ratio(mp.sin), 0, octant, both(4, 7), known=(1,))
    polynomial("octantCos", "cos(r) for x = r^2", lambda z: mp.cos(mp.sqrt(z)), 0, octant, both(4, 8), known=(1,))
    polynomial("roughSinRatio", "sin(r) / r for x = r^2", ratio(mp.sin), 0, (mp.pi / 2 + 0.005) ** 2, {"float": 3})
    polynomial("turnSinRatio", "sin(2 pi t) / t for x = t^2", ratio(lambda t: mp.sinpi(2 * t)), 0, 0.25, {"float": 6},
               lambda z: mp.sqrt(z) + 0.02)
    polynomial("turnCos", "cos(2 pi t) for x = t^2", lambda z: mp.cospi(2 * mp.sqrt(z)), 0, 0.25, {"float": 7},
               lambda _: 1, known=(1,))
    polynomial("atanTail", "(atan(t) - t) / t^3 for x = t^2", lambda z: (ratio(mp.atan)(z) - 1) / z, 0, 1,
               both(8, 19), lambda z: z)
    polynomial("asinTail", "(asin(s) - s) / s^3 for x = s^2", lambda z: (ratio(mp.asin)(z) - 1) / z, 0, 0.25,
               both(5, 12), lambda z: z)


def special_functions() -> None:
    for reach, terms in (3.93, {"float": 7}), (5.93, {"double": 25}):
        polynomial("erfExponent", "log(erfc(x)) / x", lambda x: mp.log(mp.erfc(x)) / x, 0, reach, terms,
                   lambda x: x * mp.erfc(x) / mp.erf(x))

    def factor(x: Real) -> Real:
        return mp.erfc(a := 2 * x / (1 - x)) * mp.exp(a * a) * (a + 2)
    polynomial("erfcFactor", "erfc(a) exp(a^2) (a + 2) for x = a / (a + 2)", factor, 0, 0.84, {"float": 9}, known=(2,))
    polynomial("erfcFactorSlope", "(erfcFactor(x + 1/2) - 2) / (x + 1/2)", lambda x: (factor(x + 0.5) - 2) / (x + 0.5),
               -0.5, 0.432, {"double": 24}, lambda x: (x + 0.5) / factor(x + 0.5))
    polynomial("inverseFactorial", "1 / gamma(1 + x)", lambda x: mp.rgamma(1 + x), 0, 1, {"double": 15}, known=(1,))
    polynomial("stirlingFactor", "gamma(a) / (a^(a - 1/2) exp(-a)) for x = 1 / a",
               lambda x: mp.gamma(1 / x) * x ** (1 / x - 0.5) * mp.exp(1 / x), 0, 1 / 16, {"double": 9})


def constants() -> None:
    print()
    constant("Ln2", mp.ln2, 2, spare_bits=(8, 11))
    constant("Log10Of2", mp.log10(2), 2, spare_bits=(8, 11))
    constant("TwiceLog2E", 2 / mp.ln2, 2)
    constant("TwoThirdsLog2E", 2 / (3 * mp.ln2), 2)
    print("// Each part is positive, so that subtracting zero times it keeps the sign of zero.")
    constant("Pi", mp.pi, 3, rounding="d")
    with mp.workprec(1400):
        bits = int(mp.ldexp(2 / mp.pi, 64 * 19))
    words = ", ".join(f"0x{bits >> 64 * index & (1 << 64) - 1:016x}" for index in reversed(range(20)))
    print(f"\n// The first word is the integer part.\nstatic constant ulong kTwoOverPiBits[] = {{{words}}};")


def srgb() -> None:
    levels = [mp.mpf(byte) / 255 for byte in range(256)]
    linear = [level / 12.92 if level <= 0.04045 else ((1000 * level + 55) / 1055) ** 2.4 for level in levels]
    values = ", ".join(literal(rounded(value, PRECISION["float"]), "float") for value in linear)
    print(f"\nstatic constant float kLinearOfSrgb[] = {{{values}}};")


if __name__ == "__main__":
    print('// Written by derive_coefficients.py.\n\n#pragma once\n\n#include "floating.h"')
    for section in exponentials, logarithms, trigonometry, special_functions, constants, srgb:
        section()
