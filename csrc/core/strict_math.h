// Brackets a call into the kernels. Another library may have set this thread to flush subnormals,
// which would change our bits; and the flags that a NaN at dt = 0 raises are not the caller's news.
#ifndef SD_STRICT_MATH_H
#define SD_STRICT_MATH_H

#include "smoothdamp.h"

#if SD_X86_64
#include <xmmintrin.h>

// Far cheaper than <fenv.h>, which also saves the x87 unit that we never use.
typedef unsigned sd_math_state;

static inline sd_math_state sd_enter_strict_math(void)
{
    const unsigned nearest_without_traps_or_flushing = 0x1f80, flags = 0x3f;
    sd_math_state before = _mm_getcsr();
    _mm_setcsr(nearest_without_traps_or_flushing | (before & flags));
    return before;
}

static inline void sd_leave_strict_math(sd_math_state before) { _mm_setcsr(before); }

#else
#include <fenv.h>

typedef fenv_t sd_math_state;

static inline sd_math_state sd_enter_strict_math(void)
{
    sd_math_state before;
    fegetenv(&before);
    fesetenv(FE_DFL_ENV);
    return before;
}

static inline void sd_leave_strict_math(sd_math_state before) { fesetenv(&before); }

#endif
#endif
