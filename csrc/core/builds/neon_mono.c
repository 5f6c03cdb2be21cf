#include "../smoothdamp.h"

#if SD_ARM64
#define BUILD_MONO
#define KERNELS sd_neon_mono
#include "../wide/neon.h"

#include "../drivers/kernels.h"
#endif
