// Stands in for the compiler's header, so that the AVX-512 back end can be tested on any x86-64
// machine. SIMDe has the intrinsics, but for the few that follow.
#define SIMDE_NO_INLINE // or it takes minutes to compile
#define SIMDE_ENABLE_NATIVE_ALIASES
#define SIMDE_NO_NATIVE
#include <simde/x86/avx512.h>

#define __mmask8 simde__mmask8
#define __mmask16 simde__mmask16

#ifndef _mm512_kand
#define _mm512_kand(a, b) ((a) & (b))
#define _mm512_kandn(a, b) (~(a) & (b))
#define _mm512_kor(a, b) ((a) | (b))
#define _mm512_kxor(a, b) ((a) ^ (b))
#endif

#ifndef _mm512_cmpneq_epi32_mask
#define _mm512_cmpneq_epi32_mask(a, b) ((__mmask16)~_mm512_cmpeq_epi32_mask(a, b))
#define _mm512_cmpneq_epi64_mask(a, b) ((__mmask8)~_mm512_cmpeq_epi64_mask(a, b))
#endif

#ifndef _mm512_cvtpd_ps
#define _mm512_cvtpd_ps(a) __builtin_convertvector(a, simde__m256)
#define _mm512_cvtps_pd(a) __builtin_convertvector(a, simde__m512d)
#endif
