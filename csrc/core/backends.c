// Which builds of the kernels this processor and its operating system can run.
#include "smoothdamp.h"

#if SD_X86_64
#ifdef _MSC_VER
#include <intrin.h>
#else
#include <cpuid.h>
#endif

typedef struct {
    uint32_t eax, ebx, ecx, edx;
} cpuid_answer;

static cpuid_answer ask_cpu(uint32_t leaf)
{
#ifdef _MSC_VER
    int words[4];
    __cpuidex(words, (int)leaf, 0);
    return (cpuid_answer){words[0], words[1], words[2], words[3]};
#else
    cpuid_answer answer;
    __cpuid_count(leaf, 0, answer.eax, answer.ebx, answer.ecx, answer.edx);
    return answer;
#endif
}

// The registers that the operating system saves when it switches threads.
static uint32_t saved_registers(void)
{
#if defined(_MSC_VER) && !defined(__clang__)
    return (uint32_t)_xgetbv(0);
#else
    uint32_t low = 0;
    __asm__("xgetbv" : "=a"(low) : "c"(0) : "edx");
    return low;
#endif
}

static bool supports(uint32_t features, uint32_t registers)
{
    const uint32_t xgetbv_and_avx = 3U << 27;
    return ask_cpu(0).eax >= 7 && (ask_cpu(1).ecx & xgetbv_and_avx) == xgetbv_and_avx &&
           (saved_registers() & registers) == registers && (ask_cpu(7).ebx & features) == features;
}

enum { AVX2 = 1 << 5, AVX512F = 1 << 16, YMM_REGISTERS = 0x06, ZMM_REGISTERS = 0xe6 };

static bool has_avx2(void) { return supports(AVX2, YMM_REGISTERS); }
static bool has_avx512(void)
{
#ifdef SD_EMULATED
    return true;
#else
    return supports(AVX2 | AVX512F, ZMM_REGISTERS);
#endif
}

extern const sd_kernels sd_avx512_float32, sd_avx512_mono, sd_avx512_float64;
extern const sd_kernels sd_avx2_float32, sd_avx2_mono, sd_avx2_float64;
#endif

static bool always(void) { return true; }

extern const sd_kernels sd_neon_float32, sd_neon_mono, sd_neon_float64;
extern const sd_kernels sd_portable_float32, sd_portable_mono, sd_portable_float64;

static const sd_backend backends[] = {
#if SD_X86_64
    {"avx512", has_avx512, {&sd_avx512_float32, &sd_avx512_mono, &sd_avx512_float64}},
    {"avx2", has_avx2, {&sd_avx2_float32, &sd_avx2_mono, &sd_avx2_float64}},
#elif SD_ARM64
    {"neon", always, {&sd_neon_float32, &sd_neon_mono, &sd_neon_float64}},
#endif
    {"portable", always, {&sd_portable_float32, &sd_portable_mono, &sd_portable_float64}},
};

const sd_backend *sd_usable_backend(int rank)
{
    for (size_t i = 0; i < sizeof backends / sizeof *backends; i++) {
        if (backends[i].usable() && rank-- == 0) {
            return &backends[i];
        }
    }
    return NULL;
}
