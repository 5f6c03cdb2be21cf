"""How many vector operations this core can do, when none waits for another."""

import ctypes
import functools
import subprocess
import tempfile
from collections.abc import Callable

import smoothdamp as sd

LANES = {"avx512": 16, "avx2": 8, "neon": 4, "portable": 1}[sd.backends()[0]]
# In a frame of `unity` without a limit: 2 for the target, 11 for the spring, 3 for the guard's
# test, and 16 for the default metrics.
OPERATIONS_IN_A_FRAME = 32
ROUNDS, OPERATIONS_IN_A_ROUND = 3_000_000, 14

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
FRAMES_WORTH = ROUNDS * OPERATIONS_IN_A_ROUND * LANES / OPERATIONS_IN_A_FRAME


@functools.cache
def compile_spin() -> Callable[[], float]:
    flags = ["-O3", "-march=native", "-shared", "-fPIC", f"-DLANES={LANES}", f"-DROUNDS={ROUNDS}"]
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/spin.so"
        subprocess.run(["cc", *flags, "-xc", "-", "-o", library], input=SOURCE.encode(), check=True)
        spin = ctypes.CDLL(library).spin
    return lambda: spin(ctypes.c_float(1))
