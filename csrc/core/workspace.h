// The memory of one call. Blocks are too large for the small stacks that some threads have.
#pragma once

enum { CACHE_LINE = 64 };

typedef struct {
    void *latest;   // each allocation begins with a pointer to the one before it
    bool exhausted; // one has failed, and so will all later ones
} workspace;

// Zeroed and aligned to a cache line, by hand since MSVC lacks aligned_alloc.
static void *allocate(workspace *memory, ptrdiff_t count, size_t size)
{
    const bool possible = !memory->exhausted && (size_t)count < PTRDIFF_MAX / size;
    void **allocation = possible ? (void **)calloc(1, ((size_t)count * size) + CACHE_LINE) : NULL;
    if (!allocation) {
        memory->exhausted = true;
        return NULL;
    }
    *allocation = memory->latest;
    memory->latest = (void *)allocation;
    return (char *)allocation + CACHE_LINE - ((uintptr_t)allocation % CACHE_LINE);
}

static sd_status release_workspace(workspace *memory, bool finished)
{
    while (memory->latest) {
        void *allocation = memory->latest;
        memory->latest = *(void **)allocation;
        free(allocation);
    }
    return memory->exhausted ? SD_OUT_OF_MEMORY : finished ? SD_DONE : SD_STOPPED_BY_HOST;
}

INLINE int fewer(ptrdiff_t count, int limit) { return count < limit ? (int)count : limit; }
