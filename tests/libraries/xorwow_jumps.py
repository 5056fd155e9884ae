#!/usr/bin/env python3
"""Prints include/cuweft/random/xorwow_jumps.inc, or with that file's path checks it."""

import sys
from pathlib import Path

BITS, WORD, POWERS = 160, 0xFFFFFFFF, 67 + 64


def minimal_polynomial() -> int:
    """Finds the first of the generator's states that is a sum of earlier ones."""
    words = [1, 0, 0, 0, 0]
    basis: dict[int, tuple[int, int]] = {}
    while True:
        state, terms = sum(word << 32 * i for i, word in enumerate(words)), 1 << len(basis)
        while state.bit_length() in basis:
            other_state, other_terms = basis[state.bit_length()]
            state, terms = state ^ other_state, terms ^ other_terms
        if not state:
            return terms
        basis[state.bit_length()] = state, terms
        t = words[0] ^ words[0] >> 2
        words = [*words[1:], (words[4] ^ words[4] << 4 ^ t ^ t << 1) & WORD]


def table() -> str:
    modulus, power = minimal_polynomial(), 2
    text = "// Row k is x^(2^k) modulo XORWOW's polynomial. tests/libraries/xorwow_jumps.py prints this.\n"
    for _ in range(POWERS):
        text += "{" + ", ".join(f"{power >> shift & WORD:#010x}" for shift in range(0, BITS, 32)) + "},\n"
        power = sum((power >> i & 1) << 2 * i for i in range(BITS))
        while power.bit_length() > BITS:
            power ^= modulus << power.bit_length() - BITS - 1
    return text


if len(sys.argv) == 1:
    print(table(), end="")
elif Path(sys.argv[1]).read_text() != table():
    sys.exit(f"{sys.argv[1]} is not what this script prints")
