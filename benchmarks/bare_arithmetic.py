"""Bare vector arithmetic, in which no operation waits for another: what two threads can gain."""

import ctypes
import functools
import subprocess
import tempfile
from collections.abc import Callable

import smoothdamp as sd

LANES = {"avx512": 16, "avx2": 8, "neon": 4, "portable": 1}[sd.backends()[0]]
ROUNDS = 3_000_000

SOURCE = """
typedef float wide __attribute__((vector_size(4 * LANES)));

float spin(float one)
{
    wide sums[7], products[7], ones = one + (wide){0};
    for (int i = 0; i < 7; i++) {
        sums[i] = products[i] = ones * (float)(i + 1);
    }
    for (long round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < 7; i++) {
            sums[i] += ones;
            products[i] *= ones;
        }
    }
    for (int i = 0; i < 7; i++) {
        ones += sums[i] + products[i];
    }
    return ones[0];
}
"""


@functools.cache
def compile_spin() -> Callable[[], float]:
    flags = ["-O3", "-march=native", "-shared", "-fPIC", f"-DLANES={LANES}", f"-DROUNDS={ROUNDS}"]
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/spin.so"
        subprocess.run(["cc", *flags, "-xc", "-", "-o", library], input=SOURCE.encode(), check=True)
        spin = ctypes.CDLL(library).spin
    return lambda: spin(ctypes.c_float(1))
