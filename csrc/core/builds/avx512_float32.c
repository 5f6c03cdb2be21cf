#include "../smoothdamp.h"

#if SD_X86_64
#define BUILD_FLOAT32
#define KERNELS sd_avx512_float32
#include "../wide/avx512.h"

#include "../drivers/kernels.h"
#endif
