// The two closed forms of exact.h, and how well each fits a frame.
#pragma once

#include "free_spring.h"

typedef struct {
    parameters given;
    edge_cases edges;
    wide k; // the frame's length in time constants
    wide m; // the largest gap that the spring is allowed to feel
    bool unlimited;
    spring_weights spring;
    // A steady pull moves by coast * v + thrust * S, and takes v this fraction of the way to S.
    wide coast, thrust, blend;
} exact_constants;

INLINE wide time_constants(parameters given) { return divide(add(given.dt, given.dt), given.T); }

// Given decay_over(k), which takes longest.
INLINE exact_constants exact_constants_for(parameters given, wide k, decay d)
{
    const wide T = given.T, dt = given.dt;
    const wide one = splat(1), two = splat(2), half = splat(0.5F), quarter_T = mul(T, splat(0.25F));
    exact_constants c = {.given = given, .edges = find_edge_cases(given)};
    c.k = k;
    c.m = larger(splat(0), mul(given.S, T));
    c.unlimited = given.unlimited || !any(less(c.m, splat(INFINITY)));

    wide ke = mul(d.k, d.e), risen = step_response(d), q = one_minus_exp(d), lag = divide(two, c.k);
    wide short_ramp = mul(mul(ke, d.k), add(half, mul(sub(d.k, two), d.tail)));
    c.spring.short_frame = d.short_frame;
    c.spring.to_position =
        (weights){.gap = choose(d.short_frame, risen, negate(add(d.e, ke))),
                  .velocity = mul(dt, d.e),
                  .shift = choose(d.short_frame, short_ramp, sub(d.e, mul(lag, q)))};
    // k / dt is w, but stays finite when T is tiny.
    wide w = divide(d.k, dt);
    wide rise_rate =
        choose(d.short_frame, mul(mul(w, ke), add(half, mul(d.k, d.tail))), divide(risen, dt));
    c.spring.to_velocity =
        (weights){.gap = mul(w, ke), .velocity = sub(d.e, ke), .shift = rise_rate};

    // Under a steady pull, the velocity nears the maximum speed as exp(-2k).
    c.blend = mul(q, add(one, d.e));
    c.coast = mul(quarter_T, c.blend);
    wide short_thrust = mul(quarter_T, add(mul(two, sub(mul(d.k, q), risen)), mul(q, q)));
    c.thrust = choose(d.short_frame, short_thrust, sub(dt, c.coast));
    return c;
}

INLINE exact_constants prepare_exact(parameters given)
{
    const wide k = time_constants(given);
    return exact_constants_for(given, k, decay_over(k));
}

INLINE outcome steady_pull(const exact_constants *c, situation s, wide direction)
{
    wide cruise = mul(larger(splat(0), c->given.S), direction);
    wide y = add(s.x, add(mul(c->coast, s.v), mul(c->thrust, cruise)));
    return (outcome){y, add(s.v, mul(c->blend, sub(cruise, s.v))), never()};
}

// ---- How well each form fits: a bound on the error in the gap that its force assumes ----

// A path keeps inside the triangle of its two ends and a point that is off their middle by
// k^2 / 4 times its greatest curvature, with time counted in time constants.
INLINE wide bulge(const exact_constants *c, wide curvature)
{
    return mul(mul(mul(c->k, c->k), splat(0.25F)), curvature);
}

INLINE wide spring_error(const exact_constants *c, ptrdiff_t count, const component *parts)
{
    const wide half = splat(0.5F);
    wide start = splat(0), end = start, bend = start, change_of_bend = start;
    for (const component *part = parts; part < parts + count; part++) {
        situation s = part->s;
        wide gap = sub(s.p, s.x), stride = mul(c->given.T, s.v);
        wide change = sub(mul(c->k, sub(gap, mul(half, stride))), sub(s.g, s.p));
        start = add_to_length(start, gap, count);
        end = add_to_length(end, sub(s.g, part->o.y), count);
        bend = add_to_length(bend, sub(stride, gap), count);
        change_of_bend = add_to_length(change_of_bend, change, count);
    }
    start = finish_length(start, count);
    end = finish_length(end, count);
    wide curvature = add(finish_length(bend, count), finish_length(change_of_bend, count));
    wide middle = add(mul(half, add(start, end)), bulge(c, curvature));
    return sub(larger(larger(start, end), middle), c->m);
}

// The gap halfway through the frame, if the follower coasts.
INLINE wide midway_gap(const exact_constants *c, situation s)
{
    return add(sub(s.p, s.x), mul(splat(0.5F), sub(sub(s.g, s.p), mul(s.v, c->given.dt))));
}

INLINE wide pull_direction(const exact_constants *c, situation s, wide distance)
{
    return zero_unless(greater(distance, splat(0)), divide(midway_gap(c, s), distance));
}

INLINE wide pull_error(const exact_constants *c, ptrdiff_t count, const component *parts,
                       wide distance)
{
    wide start = splat(0), end = start, start_along = start, end_along = start, bend = start;
    for (const component *part = parts; part < parts + count; part++) {
        situation s = part->s;
        wide direction = pull_direction(c, s, distance);
        wide gap = sub(s.p, s.x), end_gap = sub(s.g, steady_pull(c, s, direction).y);
        start = add_to_length(start, gap, count);
        end = add_to_length(end, end_gap, count);
        start_along = add(start_along, mul(gap, direction));
        end_along = add(end_along, mul(end_gap, direction));
        bend = add_to_length(bend, sub(mul(c->given.T, s.v), mul(c->m, direction)), count);
    }
    wide middle =
        sub(mul(splat(0.5F), add(start_along, end_along)), bulge(c, finish_length(bend, count)));
    // The true pull is weaker if the gap falls below m, and askew if it turns.
    wide pull = smaller(smaller(start_along, end_along), middle);
    pull = smaller(mul(c->m, divide(start_along, finish_length(start, count))), pull);
    pull = smaller(mul(c->m, divide(end_along, finish_length(end, count))), pull);
    return sub(c->m, larger(negate(c->m), pull));
}

INLINE void try_spring(const exact_constants *c, ptrdiff_t count, component *parts)
{
    EACH_PART (part, parts, count) {
        part->o = free_spring(&c->spring, part->s);
    }
}

// To follow try_spring. Takes the steady pull where it fits better, and says where neither fits.
INLINE mask try_pull(const exact_constants *c, ptrdiff_t count, component *parts)
{
    wide error = spring_error(c, count, parts);
    wide distance = splat(0);
    for (const component *part = parts; part < parts + count; part++) {
        distance = add_to_length(distance, midway_gap(c, part->s), count);
    }
    distance = finish_length(distance, count);
    wide other = pull_error(c, count, parts, distance);
    mask better = both(greater(error, splat(0)), less(other, error));
    EACH_PART (part, parts, count) {
        outcome pulled = steady_pull(c, part->s, pull_direction(c, part->s, distance));
        part->o = choose_outcome(better, pulled, part->o);
    }
    // A wrong force does harm for as long as it acts, up to a time constant.
    wide harm = mul(choose(better, other, error), smaller(c->k, splat(1)));
    return both(greater(c->k, splat(0)), greater(harm, mul(splat((real)1e-6), c->m)));
}
