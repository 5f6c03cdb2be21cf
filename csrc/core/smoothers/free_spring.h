// A spring with no speed limit, behind a target that runs straight from p to g. Its step is linear:
// a weighted sum of the gap, the velocity and the target's shift.
#pragma once

#include "decay.h"

typedef struct {
    wide gap, velocity, shift;
} weights;

typedef struct {
    weights to_position, to_velocity;
    mask short_frame; // to_position measures from the position, and elsewhere from the target
} spring_weights;

INLINE wide weighted_sum(weights by, situation s)
{
    wide moving = add(mul(by.velocity, s.v), mul(by.shift, sub(s.g, s.p)));
    return add(mul(by.gap, sub(s.p, s.x)), moving);
}

INLINE outcome free_spring(const spring_weights *w, situation s)
{
    wide y = add(nearer_end(w->short_frame, s), weighted_sum(w->to_position, s));
    return (outcome){y, weighted_sum(w->to_velocity, s), never()};
}
