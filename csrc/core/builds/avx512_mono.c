#include "../smoothdamp.h"

#if SD_X86_64
#define BUILD_MONO
#define KERNELS sd_avx512_mono
#include "../wide/avx512.h"

#include "../drivers/kernels.h"
#endif
