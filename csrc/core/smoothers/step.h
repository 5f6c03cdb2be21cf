// What a smoother is. Its row in smoother_table.h names three things:
//
//   family       FAMILY_constants prepare_FAMILY(parameters): all that depends on the parameters
//                alone, and so can be worked out once for many frames
//   step         outcome STEP(const FAMILY_constants *, situation), for a scalar
//   vector form  void FORM(const FAMILY_constants *, ptrdiff_t count, component *parts), which
//                fills in each component's outcome; or no_vectors
#pragma once

#include "../wide/arithmetic.h"

typedef struct {
    wide x, v; // position and velocity
    wide g, p; // target and previous target
} situation;

typedef struct {
    wide y, u;  // new position and velocity
    mask guard; // where a guard against overshoot fired
} outcome;

// One component of a vector. A scalar has one.
typedef struct {
    situation s;
    outcome o;
} component;

#define EACH_PART(part, parts, count) \
    for (component *part = (parts); part < (parts) + (count); part++) // NOLINT: `part` is a name

// What the caller lends to a step that may take long.
typedef struct {
    const sd_host *host; // to ask whether to go on
    component *scratch;  // SCRATCH_PER_COMPONENT for each component
} step_resources;

enum { SCRATCH_PER_COMPONENT = 3 };

typedef struct {
    wide T, S, dt;  // smooth time, maximum speed and frame time
    wide z;         // the damping ratio
    bool unlimited; // S is known to limit no lane
    const step_resources *resources;
} parameters;

INLINE void no_vectors(const void *c, ptrdiff_t count, const component *parts)
{
    (void)c, (void)count, (void)parts;
}

INLINE outcome choose_outcome(mask where, outcome a, outcome b)
{
    return (outcome){choose(where, a.y, b.y), choose(where, a.u, b.u), b.guard};
}

INLINE bool keep_going(const sd_host *host, int64_t work)
{
    return host->keep_going(host->context, work);
}
