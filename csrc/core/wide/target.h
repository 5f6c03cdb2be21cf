// Lets the rest of this build use INSTRUCTION_SET, so that no file needs flags of its own.
// MSVC allows any intrinsic anywhere, and the emulation in the tests needs none of them.
#define PRAGMA(words) _Pragma(#words)

// Posing as MSVC, an older Clang declares only the intrinsics that its flags allow.
#if defined(__clang__) && defined(_MSC_VER)
// clang-format off
#include <smmintrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
#include <avx512fintrin.h>
// clang-format on
#endif

#if defined(SD_EMULATED)
#elif defined(__clang__)
#define TARGET(set) PRAGMA(clang attribute push(__attribute__((target(set))), apply_to = function))
#define END_OF_TARGET PRAGMA(clang attribute pop)
TARGET(INSTRUCTION_SET)
#elif defined(__GNUC__)
#define TARGET(set) PRAGMA(GCC target(set))
TARGET(INSTRUCTION_SET)
#endif
