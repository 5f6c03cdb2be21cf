#include "../smoothdamp.h"

#if SD_X86_64
#define BUILD_MONO
#define KERNELS sd_avx2_mono
#include "../wide/avx2.h"

#include "../drivers/kernels.h"
#endif
