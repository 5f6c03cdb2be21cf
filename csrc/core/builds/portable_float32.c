#define BUILD_FLOAT32
#define KERNELS sd_portable_float32
#include "../wide/portable.h"

#include "../drivers/kernels.h"
