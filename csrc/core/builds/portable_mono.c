#define BUILD_MONO
#define KERNELS sd_portable_mono
#include "../wide/portable.h"

#include "../drivers/kernels.h"
