#include "../smoothdamp.h"

#if SD_ARM64
#define BUILD_FLOAT32
#define KERNELS sd_neon_float32
#include "../wide/neon.h"

#include "../drivers/kernels.h"
#endif
