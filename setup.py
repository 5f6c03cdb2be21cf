"""Builds the C extension. Everything else about the package is in pyproject.toml."""

import os
import subprocess
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

# These come after any CFLAGS, so that none can bring back fused or reordered arithmetic.
GCC_AND_CLANG_FLAGS = [
    "-std=c11",
    "-O3",
    "-g0",
    "-fno-fast-math",
    "-ffp-contract=off",
    "-fno-math-errno",
    "-fno-tree-slp-vectorize",  # there GCC 12 drops a rounding from double to float and back
    "-fvisibility=hidden",
]
# On x86, GCC interleaves independent steps only if asked. That speeds up the long steps of mono,
# and slows the other precisions down. Clang lacks these.
GCC_SCHEDULING_FLAGS = ["-fschedule-insns", "-fsched-pressure"]
# On Windows GCC spills AVX registers to a stack that it has not aligned for them (its bug 54412).
MINGW_GCC_FLAGS = ["-Wa,-muse-unaligned-vector-move"]
MSVC_FLAGS = ["/std:c11", "/O2", "/fp:precise"]  # contraction is turned off by a pragma

STABLE_ABI = not sysconfig.get_config_var("Py_GIL_DISABLED")  # free-threaded Python has none


def c_files(pattern: str) -> list[str]:
    return sorted(path.as_posix() for path in Path("csrc").rglob(pattern))


class BuildCore(build_ext):
    """Chooses flags for the compiler at hand, and compiles on every core."""

    def build_extension(self, ext: Extension) -> None:
        if self.compiler.compiler_type == "msvc":
            ext.extra_compile_args = MSVC_FLAGS
        else:
            # As system headers, NumPy's draw no warnings.
            ext.extra_compile_args = [*GCC_AND_CLANG_FLAGS, "-isystem", np.get_include()]
            if self.compiler.compiler_type == "mingw32" and "clang" not in self.compiler.cc:
                ext.extra_compile_args += MINGW_GCC_FLAGS
            self.compile_in_parallel()
        super().build_extension(ext)

    def accepts(self, flags: list[str]) -> bool:
        command = [*self.compiler.compiler_so, *flags, "-Werror", "-fsyntax-only", "-xc", "-"]
        try:
            return subprocess.run(command, input=b"int i;\n", capture_output=True).returncode == 0
        except OSError:  # setuptools has the better words for a missing compiler
            return False

    def compile_in_parallel(self) -> None:
        compile_in_turn = self.compiler.compile
        for_mono = GCC_SCHEDULING_FLAGS if self.accepts(GCC_SCHEDULING_FLAGS) else []

        def compile_one(source: str, extra_postargs: list[str], **options: Any) -> list[str]:
            flags = extra_postargs + (for_mono if source.endswith("_mono.c") else [])
            return compile_in_turn([source], extra_postargs=flags, **options)

        def compile_at_once(sources: list[str], **options: Any) -> list[str]:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                jobs = [pool.submit(compile_one, source, **options) for source in sources]
            return [built for job in jobs for built in job.result()]

        self.compiler.compile = compile_at_once


setup(
    ext_modules=[
        Extension(
            "smoothdamp._core",
            sources=c_files("*.c"),
            depends=c_files("*.h"),
            include_dirs=[np.get_include()],
            define_macros=[("Py_LIMITED_API", "0x030B0000")] if STABLE_ABI else [],
            py_limited_api=STABLE_ABI,
        )
    ],
    cmdclass={"build_ext": BuildCore},
    options={"bdist_wheel": {"py_limited_api": "cp311"}} if STABLE_ABI else {},
)
