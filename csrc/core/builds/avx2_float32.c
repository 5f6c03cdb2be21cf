#include "../smoothdamp.h"

#if SD_X86_64
#define BUILD_FLOAT32
#define KERNELS sd_avx2_float32
#include "../wide/avx2.h"

#include "../drivers/kernels.h"
#endif
