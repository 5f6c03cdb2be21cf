#include "../smoothdamp.h"

#if SD_ARM64
#define BUILD_FLOAT64
#define KERNELS sd_neon_float64
#include "../wide/neon.h"

#include "../drivers/kernels.h"
#endif
