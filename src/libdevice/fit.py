#!/usr/bin/env python3
"""Writes coefficients.h: the constants and polynomials of libdevice. It needs mpmath.

    src/libdevice/fit.py | clang-format --assume-filename=x.h > src/libdevice/coefficients.h

Each polynomial is the shortest that meets its tolerance, found by Remez's exchange on a grid.
"""

from collections.abc import Callable
from dataclasses import dataclass

import mpmath as mp
from mpmath import erf, erfc, erfinv, exp, log, loggamma, mpf, pi, sqrt

mp.mp.prec = 240
GRID_POINTS = 400


@dataclass
class Fit:
    """p(x) approximates function(x) on [low, high]. weight(x) turns its error into the result's."""

    name: str
    comment: str
    function: Callable
    weight: Callable
    low: float
    high: float
    tolerance: float = 0.2  # In units of the result's rounding error.


def erfcx(x):
    return exp(x * x) * erfc(x)


def erfcinv(c):
    return mp.findroot(lambda y: log(erfc(y) / c), sqrt(-log(c)))


def stirling_series(z):
    x = 1 / sqrt(z)
    return x * (loggamma(x) - (x - 0.5) * log(x) + x - log(2 * pi) / 2)


def odd(name, function, limit, tolerance=0.2):
    """For function(x) = x + x^3 p(x^2)."""
    return Fit(name, f"{name.lower()}(x) = x + x^3 p(x^2), for |x| <= {limit}",
               lambda z: (function(sqrt(z)) / sqrt(z) - 1) / z,
               lambda z: z * sqrt(z) / function(sqrt(z)), 0, limit**2, tolerance)


def fits(single):
    erf_end, pivot = (4, 2) if single else (6, 4)
    centre = 0 if single else 2.5

    def erfcx_of_ratio(q):
        x = pivot * (1 + q) / (1 - q)
        return ((1 + 2 * x) * erfcx(x) - 1) / (1 + q)

    def erfinv_ratio(t):
        x = sqrt(1 - exp(-t - centre))
        return erfinv(x) / x

    def erfcinv_excess(t):
        return erfcinv(exp(-1 / t**2)) - 1 / t

    yield Fit("Exp", "exp(x) = 1 + x + x^2 p(x), for |x| <= log(2) / 2",
              lambda x: (exp(x) - 1 - x) / x**2, lambda x: x * x / exp(x), -0.3467, 0.3467, 0.1)
    yield odd("Sinh", mp.sinh, 1)
    yield odd("Tanh", mp.tanh, 0.75)
    yield odd("Sin", mp.sin, 0.795)
    yield odd("Tan", mp.tan, 0.795, 0.4)
    yield odd("Asin", mp.asin, 0.5)
    yield odd("Atan", mp.atan, 1, 0.4)
    yield Fit("Cos", "cos(x) = 1 + x^2 p(x^2), for |x| <= 0.795",
              lambda z: (mp.cos(sqrt(z)) - 1) / z, lambda z: z / mp.cos(sqrt(z)), 0, 0.795**2)
    if single:
        for name, low, high in (("Log", -0.293, 0.4143), ("Log1p", -0.25, 0.5)):
            yield Fit(name, f"log(1 + x) = x + x^2 p(x), for x in [{low}, {high}]",
                      lambda x: (log(1 + x) - x) / x**2, lambda x: x * x / log(1 + x), low, high)
    else:
        yield Fit("Log", "2 atanh(x) = 2 x + x^3 p(x^2), for |x| <= 0.1716",
                  lambda z: (2 * mp.atanh(sqrt(z)) / sqrt(z) - 2) / z, lambda z: z / 2, 0, 0.02945)
    yield Fit("PreciseLog", "2 atanh(x) = 2 x + 2/3 x^3 + x^5 p(x^2), for |x| <= 0.1716",
              lambda z: (2 * mp.atanh(sqrt(z)) / sqrt(z) - 2 - 2 * z / 3) / z**2,
              lambda z: z * z / 2, 0, 0.02945, 2**-8 if single else 2**-13)
    yield Fit("Erf", "erf(x) = x + x p(x^2), for |x| <= 1",
              lambda z: erf(sqrt(z)) / sqrt(z) - 1, lambda z: 1, 0, 1)
    yield Fit("ErfTail", f"erfc(1 + x) = 2^p(x), for x in [0, {erf_end - 1}]",
              lambda x: log(erfc(1 + x), 2), lambda x: erfc(1 + x) + 16 * erfc(erf_end),
              0, erf_end - 1, 0.4)
    yield Fit("Erfcx", f"(1 + 2 x) erfcx(x) = 1 + (1 + q) p(q), where q = (x - {pivot}) / (x + {pivot})",
              erfcx_of_ratio, lambda q: 1 + q, -1, 1, 0.4)
    shifted = f"w - {centre}" if centre else "w"
    yield Fit("Erfinv", f"erfinv(x) = x + x p({shifted}), for w = -log(1 - x^2) <= 5",
              lambda t: erfinv_ratio(t) - 1, lambda t: 1 / erfinv_ratio(t), -centre, 5 - centre, 0.4)
    yield Fit("ErfcinvGuess", "erfcinv(c) is near s + p(1 / s), for s = sqrt(-log(c)) in [2.3, 28]",
              erfcinv_excess, lambda t: t, 1 / 28, 1 / 2.3, 2**(-15 + (24 if single else 53)))
    yield Fit("Lgamma", "lgamma(2 + x) = x (1 + x) p(x), for x in [-1.25, 1]",
              lambda x: loggamma(2 + x) / (x * (1 + x)), lambda x: 2.5, -1.25, 1, 0.5)
    stirling = "lgamma(x) = (x - 1/2) log(x) - x + log(2 pi) / 2 + p(x^-2) / x"
    yield Fit("Stirling", f"{stirling}, for x >= 3", stirling_series, sqrt, 0, 1 / 9)
    if not single:
        yield Fit("PreciseStirling", "The same for x >= 10", stirling_series, sqrt, 0, 0.01, 2**-8)


def rounded(value, bits, rounding="n"):
    return mp.fadd(value, 0, prec=bits, rounding=rounding)


def level(points):
    """The coefficients whose weighted error alternates evenly at the points, and that error."""
    rows = [[x**k for k in range(len(points) - 1)] + [(-1)**i / weight]
            for i, (x, _, weight) in enumerate(points)]
    *coefficients, error = mp.lu_solve(rows, [y for _, y, _ in points])
    return coefficients, abs(error)


def errors(samples, coefficients):
    return [(mp.polyval(coefficients[::-1], x) - y) * weight for x, y, weight in samples]


def remez(samples, count):
    """The best `count` coefficients, and their worst error."""
    points = [samples[(2 * i + 1) * len(samples) // (2 * count + 2)] for i in range(count + 1)]
    for _ in range(20):
        coefficients, levelled = level(points)
        peaks: list[tuple] = []
        for sample, error in zip(samples, errors(samples, coefficients), strict=True):
            if not peaks or (error > 0) != (peaks[-1][1] > 0):
                peaks.append((sample, error))
            elif abs(error) > abs(peaks[-1][1]):
                peaks[-1] = (sample, error)
        worst = max(abs(error) for _, error in peaks)
        while len(peaks) > count + 1:
            peaks.pop(0 if abs(peaks[0][1]) < abs(peaks[-1][1]) else -1)
        if worst < 1.05 * levelled or len(peaks) <= count:
            break
        points = [sample for sample, _ in peaks]
    return coefficients, worst


def round_in_turn(coefficients, samples, bits):
    """Rounds each coefficient, and lets those after it make up for that by least squares."""
    count, values = len(coefficients), list(coefficients)
    moments = [sum(weight**2 * x**k for x, _, weight in samples) for k in range(2 * count)]
    for k in range(count):
        lost = values[k] - rounded(values[k], bits)
        values[k] -= lost
        if later := range(k + 1, count):
            shares = mp.lu_solve([[moments[i + j] for j in later] for i in later],
                                 [moments[i + k] for i in later])
            for i, share in zip(later, shares, strict=True):
                values[i] += lost * share
    return values


def polynomial(fit, bits):
    middle, radius = (mpf(fit.low) + fit.high) / 2, (mpf(fit.high) - fit.low) / 2
    grid = [middle - radius * mp.cospi((i + mpf(0.5)) / GRID_POINTS) for i in range(GRID_POINTS)]
    samples = [(x, fit.function(x), abs(fit.weight(x)) * 2**bits) for x in grid]
    count = 2
    while (best := remez(samples, count))[1] > fit.tolerance:
        count += max(1, int(log(best[1] / fit.tolerance, 2) / 12))
    coefficients = round_in_turn(best[0], samples[::5], bits)
    return coefficients, max(map(abs, errors(samples, coefficients)))


def split(value, bits, parts=2, first_bits=None):
    """Parts that add up to the value. All are positive, so infinities and zeros keep their sign."""
    result: list[mpf] = []
    for _ in range(parts - 1):
        result.append(rounded(value - sum(result), bits if result else first_bits or bits, "f"))
    return result + [rounded(value - sum(result), bits)]


def constants(bits, exponent_bits):
    for name, value in (("Ln2", log(2)), ("Ln10", log(10)), ("Log2OfE", 1 / log(2)),
                        ("Log2Of10", log(10, 2)), ("Log10Of2", mp.log10(2)),
                        ("Log10OfE", 1 / log(10)), ("Pi", +pi), ("TwoThirds", mpf(2) / 3)):
        high = rounded(value, bits, "f" if name.startswith("Log2") or name == "Log10Of2" else "n")
        yield name, [high, rounded(value - high, bits)]
    yield "ShortLn2", split(log(2), bits, first_bits=bits - exponent_bits)
    if bits == 53:
        for name, value in (("LogPi", log(pi)), ("HalfLog2Pi", log(2 * pi) / 2),
                            ("Euler", +mp.euler)):
            yield name, split(value, bits)


def literals(values, suffix):
    def literal(value):
        mantissa, exponent = float(value).hex().split("p")
        return f"{mantissa.rstrip('0').rstrip('.')}p{exponent}{suffix}"

    return "{" + ", ".join(map(literal, values)) + "}"


def main():
    print('// Written by fit.py. Coefficients rise in degree; an error of 1 is that of one rounding.\n'
          '#pragma once\n\n#include "pair.h"\n\nnamespace cuweft::libdevice {\n\n'
          "template <class T> struct Fitted;")
    for real, suffix, bits, exponent_bits in (("float", "F", 24, 8), ("double", "", 53, 11)):
        print(f"\ntemplate <> struct Fitted<{real}> {{")
        for name, parts in constants(bits, exponent_bits):
            print(f"static constexpr Pair<{real}> k{name}{literals(parts, suffix)};")
        print(f"static constexpr {real} kHalfPiInThree[]{literals(split(pi / 2, bits, 3), suffix)};")
        for fit in fits(bits == 24):
            coefficients, error = polynomial(fit, bits)
            print(f"\n// {fit.comment}. Error {float(error):.3g}.")
            print(f"static constexpr {real} k{fit.name}[]{literals(coefficients, suffix)};")
        print("};")
    with mp.workprec(1400):
        words = [int(2 / pi * 2**(64 * i)) % 2**64 for i in range(20)]
    print("\n// The bits of 2 / pi, after a word for its whole part.")
    print(f"constexpr unsigned long kTwoOverPi[]{{{', '.join(f'{word:#018x}' for word in words)}}};")
    print("\n} // namespace cuweft::libdevice")


if __name__ == "__main__":
    main()
