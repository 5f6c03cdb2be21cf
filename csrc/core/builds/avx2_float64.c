#include "../smoothdamp.h"

#if SD_X86_64
#define BUILD_FLOAT64
#define KERNELS sd_avx2_float64
#include "../wide/avx2.h"

#include "../drivers/kernels.h"
#endif
