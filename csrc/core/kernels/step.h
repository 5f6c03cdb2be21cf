// What a smoother is: a `prepare`, for all that depends on the smooth time T, the maximum speed S
// and dt alone, and a step. Every loop inlines both, so the fields that one does not use cost
// nothing.
#pragma once

#include "arithmetic.h"

// How much a result takes from each part of a situation.
typedef struct {
    wide gap, velocity, shift;
} weights;

// Where in a run a step is taken.
typedef struct {
    const sd_host *host;
    int64_t frame;
    const int64_t *length; // of each lane's run
    const bool *absent;    // which lanes hold no run at all
} call_site;

typedef struct {
    wide T, S, dt;
    wide m;         // the largest distance that a spring is allowed to feel
    bool unlimited; // m is known to limit no lane

    // smoothers.h
    wide w;     // the spring's angular frequency
    wide e;     // how much of a disturbance outlasts the frame
    wide still; // 0 / dt

    // decay.h and exact.h
    mask paused, instant; // dt = 0; T <= 0
    bool any_degenerate;
    mask brief; // the frame is short beside T
    wide k;     // the frame's length in time constants
    wide share; // how much of a difference the frame closes
    weights to_position, to_velocity;
    wide coast, thrust;

    // custom.h
    call_site site;
} prepared;

typedef struct {
    wide x, v; // position and velocity
    wide g, p; // target and previous target
} situation;

typedef struct {
    wide y, u; // new position and velocity
    mask guard;
} outcome;

// One component of a vector.
typedef struct {
    situation s;
    outcome o;
} component;

typedef prepared prepare_function(wide T, wide S, wide dt);
typedef outcome step_function(const prepared *c, situation s);

enum { ROOM = 3 };

// Fills in each component's outcome. `parts` is ROOM times as long as it need be: the rest is
// scratch.
typedef void vector_function(const prepared *c, ptrdiff_t count, component *parts);

INLINE outcome choose_outcome(mask where, outcome a, outcome b)
{
    return (outcome){choose(where, a.y, b.y), choose(where, a.u, b.u), b.guard};
}
