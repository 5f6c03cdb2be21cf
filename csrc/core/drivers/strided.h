// Copies between the caller's strided arrays and rows of lanes.
#pragma once

#include "../workspace.h"

INLINE char *element(sd_array array, ptrdiff_t index, ptrdiff_t frame)
{
    return array.data + (index * array.stride) + (frame * array.frame_stride);
}

INLINE sd_array one_component(sd_array array, ptrdiff_t index)
{
    array.data += index * array.component_stride;
    return array;
}

INLINE int whole_vectors(int count) { return (count + WIDTH - 1) / WIDTH * WIDTH; }

// Fills the last vector up with copies: leftovers on the stack could be slow subnormals.
static void gather(real *restrict to, const char *restrict from, ptrdiff_t stride, int count)
{
    if (stride == sizeof(stored)) { // spelled out so that the compiler vectorises it
        for (int i = 0; i < count; i++) {
            to[i] = ((const stored *)from)[i];
        }
    } else {
        for (int i = 0; i < count; i++) {
            to[i] = *(const stored *)(from + (i * stride));
        }
    }
    for (int i = count; i < whole_vectors(count); i++) {
        to[i] = *(const stored *)from;
    }
}

static void scatter(char *restrict to, ptrdiff_t stride, const real *restrict from, int count)
{
    if (stride == sizeof(stored)) {
        for (int i = 0; i < count; i++) {
            ((stored *)to)[i] = (stored)from[i];
        }
    } else {
        for (int i = 0; i < count; i++) {
            *(stored *)(to + (i * stride)) = (stored)from[i];
        }
    }
}
