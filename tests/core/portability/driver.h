// What the two programs here share. They drive the core without Python, as an emulator needs.
#pragma once

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../../csrc/core/smoothdamp.h"
#include "../../../csrc/core/strict_math.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

#define NAME(step, family, vector_form, traits) #step,
static const char *const smoother_names[] = {SD_SMOOTHERS(NAME)};
static const char *const precision_names[] = {"float32", "mono", "float64"};

static inline void require(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "needed: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static inline const sd_backend *backend_called(const char *name)
{
    for (int rank = 0;; rank++) {
        const sd_backend *backend = sd_usable_backend(rank);
        require(backend, "a back end that this machine can run");
        if (strcmp(backend->name, name) == 0) {
            return backend;
        }
    }
}

static inline bool never_stop(void *context, int64_t work)
{
    (void)context;
    (void)work;
    return true;
}

// A table of followers at rest at 0, for the caller to free.
static inline sd_follower *new_followers(int count, sd_space space)
{
    sd_follower *table = calloc(count, sd_follower_size(space));
    require(table, "memory");
    return table;
}

static inline sd_space space_for(int components, bool angle)
{
    return (sd_space){components > 1 ? SD_VECTOR : angle ? SD_ANGLE : SD_LINE, components};
}

typedef struct {
    double timing[SD_TIMING_NUMBERS], signal[SD_SIGNAL_NUMBERS], duration;
    uint64_t seed;
    int64_t offset, reference;
} schedule_row;

static inline sd_column column_from(const void *first)
{
    return (sd_column){first, sizeof(schedule_row)};
}

static inline sd_schedules columns_of(const schedule_row *rows, int count)
{
    sd_schedules columns = {.count = count,
                            .duration = column_from(&rows->duration),
                            .seed = column_from(&rows->seed),
                            .offset = column_from(&rows->offset),
                            .reference = column_from(&rows->reference)};
    for (int i = 0; i < SD_TIMING_NUMBERS; i++) {
        columns.timing[i] = column_from(&rows->timing[i]);
    }
    for (int i = 0; i < SD_SIGNAL_NUMBERS; i++) {
        columns.signal[i] = column_from(&rows->signal[i]);
    }
    return columns;
}
