#define BUILD_FLOAT64
#define KERNELS sd_portable_float64
#include "../wide/portable.h"

#include "../drivers/kernels.h"
