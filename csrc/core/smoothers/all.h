// Every smoother of the table behind the same two signatures, for the loops that step them.
#pragma once

#include "exact_relative.h"
#include "exact_stop.h"
#include "lerps.h"
#include "smooth_damp.h"
#include "spring.h"

typedef void prepare_function(void *constants, parameters given);
typedef void step_function(const void *constants, ptrdiff_t count, component *parts);

// Loops for scalars inline these.
#define DEFINE_SCALAR_FORM(name, family, vector_form, traits)                         \
    INLINE void name##_prepare(void *constants, parameters given)                     \
    {                                                                                 \
        *(family##_constants *)constants = prepare_##family(given);                   \
    }                                                                                 \
    INLINE void name##_step(const void *constants, ptrdiff_t count, component *parts) \
    {                                                                                 \
        (void)count;                                                                  \
        parts->o = name(constants, parts->s);                                         \
    }
SD_SMOOTHERS(DEFINE_SCALAR_FORM)

// Loops for vectors of any length call these.
#define DEFINE_VECTOR_FORM(name, family, vector_form, traits)                                 \
    static void name##_prepare_vectors(void *constants, parameters given)                     \
    {                                                                                         \
        name##_prepare(constants, given);                                                     \
    }                                                                                         \
    INLINE void name##_step_inline(const void *constants, ptrdiff_t count, component *parts)  \
    {                                                                                         \
        vector_form(constants, count, parts);                                                 \
    }                                                                                         \
    static void name##_step_vectors(const void *constants, ptrdiff_t count, component *parts) \
    {                                                                                         \
        vector_form(constants, count, parts);                                                 \
    }
SD_SMOOTHERS(DEFINE_VECTOR_FORM)

#define LIST_VECTOR_FORM(name, family, vector_form, traits) \
    {name##_prepare_vectors, name##_step_vectors},
static const struct {
    prepare_function *prepare;
    step_function *step;
} vector_form_of[] = {SD_SMOOTHERS(LIST_VECTOR_FORM)};

#define LIST_CONSTANTS(name, family, vector_form, traits) family##_constants name;
typedef union {
    SD_SMOOTHERS(LIST_CONSTANTS)
} any_constants;
