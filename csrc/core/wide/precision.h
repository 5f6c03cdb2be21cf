// The number types of one build. The file in builds/ has defined one of the three macros below.
//
//   real     what operations are done in
//   stored   what a variable holds, and what the caller's arrays hold
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../smoothdamp.h"

#if defined(BUILD_FLOAT32)
typedef float real;
typedef float stored;
#elif defined(BUILD_MONO)
typedef double real;
typedef float stored;
#elif defined(BUILD_FLOAT64)
typedef double real;
typedef double stored;
#endif

// Whether a guard fires can hang on the last bit, so the compiler may take no liberties.
#if defined(__FAST_MATH__) || defined(_M_FP_FAST)
#error "smoothdamp cannot be exact under fast-math: remove it from CFLAGS"
#endif
#if FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2
#error "smoothdamp cannot be exact with excess precision: on 32-bit x86, add -msse2 -mfpmath=sse"
#endif
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif // GCC has no pragma for it, and needs -ffp-contract=off.

#ifdef _MSC_VER
#include <intrin.h>
#define INLINE static __forceinline
#define UNROLLED
#define NOT_UNROLLED
#define RARELY(condition) (condition)
#define PREFETCH(address) ((void)(address))
#define COUNT_ATOMICALLY(counter) _InterlockedExchangeAdd64((volatile __int64 *)(counter), 1)
#else
#define INLINE static inline __attribute__((always_inline, unused))
#define UNROLLED _Pragma("GCC unroll 20")
#define NOT_UNROLLED _Pragma("GCC unroll 1") // so that a short loop is vectorised instead
#define RARELY(condition) __builtin_expect(condition, 0)
#define PREFETCH(address) __builtin_prefetch(address)
#define COUNT_ATOMICALLY(counter) __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED)
#endif
