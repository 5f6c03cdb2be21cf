// `exact` solves x'' = w^2 clamp(g(t) - x, -m, m) - 2 w x' over the frame, as the target runs in a
// straight line from p to g.
//
// There is a closed form while the gap stays within m (a free spring), and another while it stays
// beyond m in one direction (a steady pull). A frame that fits neither is cut into pieces that do.
// A scalar is a vector of one component.
#pragma once

#include "decay.h"

INLINE prepared prepare_exact(wide T, wide S, wide dt)
{
    const wide one = splat(1), two = splat(2), half = splat(0.5F), quarter_T = mul(T, splat(0.25F));
    prepared c = prepare_degenerate(T, S, dt);
    c.k = divide(add(dt, dt), T);
    c.m = larger(splat(0), mul(S, T));
    c.unlimited = !any(less(c.m, splat(INFINITY)));

    decay d = decay_over(c.k);
    wide ke = mul(d.k, d.e), risen = rise(d), q = closed(d), lag = divide(two, c.k);
    wide brief_ramp = mul(mul(ke, d.k), add(half, mul(sub(d.k, two), d.tail)));
    c.brief = d.brief;
    c.to_position = (weights){.gap = choose(d.brief, risen, negate(add(d.e, ke))),
                              .velocity = mul(dt, d.e),
                              .shift = choose(d.brief, brief_ramp, sub(d.e, mul(lag, q)))};
    // k / dt is w, but stays finite when T is tiny.
    wide w = divide(d.k, dt);
    wide rise_rate =
        choose(d.brief, mul(mul(w, ke), add(half, mul(d.k, d.tail))), divide(risen, dt));
    c.to_velocity = (weights){.gap = mul(w, ke), .velocity = sub(d.e, ke), .shift = rise_rate};

    // Under a steady pull, the velocity nears the maximum speed as exp(-2k).
    c.share = mul(q, add(one, d.e));
    c.coast = mul(quarter_T, c.share);
    wide brief_thrust = mul(quarter_T, add(mul(two, sub(mul(d.k, q), risen)), mul(q, q)));
    c.thrust = choose(d.brief, brief_thrust, sub(dt, c.coast));
    return c;
}

// ---- The two closed forms ----

INLINE wide weigh(weights by, situation s)
{
    wide moving = add(mul(by.velocity, s.v), mul(by.shift, sub(s.g, s.p)));
    return add(mul(by.gap, sub(s.p, s.x)), moving);
}

INLINE outcome free_spring(const prepared *c, situation s)
{
    wide y = add(nearer_end(c, s), weigh(c->to_position, s));
    return (outcome){y, weigh(c->to_velocity, s), never()};
}

INLINE outcome steady_pull(const prepared *c, situation s, wide direction)
{
    wide cruise = mul(larger(splat(0), c->S), direction);
    wide y = add(s.x, add(mul(c->coast, s.v), mul(c->thrust, cruise)));
    return (outcome){y, add(s.v, mul(c->share, sub(cruise, s.v))), never()};
}

// ---- How well they fit: by how much of a gap the force that they assume can be wrong ----

// A vector's length, summed a component at a time. A scalar needs no square, which could overflow.
INLINE wide extend(wide sum, wide a, ptrdiff_t count)
{
    return count == 1 ? magnitude(a) : add(sum, mul(a, a));
}
INLINE wide length(wide sum, ptrdiff_t count) { return count == 1 ? sum : square_root(sum); }

// A path keeps inside the triangle of its two ends and a point that is off their middle by
// k^2 / 4 times its greatest curvature, with time counted in time constants.
INLINE wide bulge(const prepared *c, wide curvature)
{
    return mul(mul(mul(c->k, c->k), splat(0.25F)), curvature);
}

INLINE wide spring_misfit(const prepared *c, ptrdiff_t count, const component *parts)
{
    const wide half = splat(0.5F);
    wide start = splat(0), end = start, bend = start, change_of_bend = start;
    for (const component *part = parts; part < parts + count; part++) {
        situation s = part->s;
        wide gap = sub(s.p, s.x), stride = mul(c->T, s.v);
        wide change = sub(mul(c->k, sub(gap, mul(half, stride))), sub(s.g, s.p));
        start = extend(start, gap, count);
        end = extend(end, sub(s.g, part->o.y), count);
        bend = extend(bend, sub(stride, gap), count);
        change_of_bend = extend(change_of_bend, change, count);
    }
    start = length(start, count);
    end = length(end, count);
    wide curvature = add(length(bend, count), length(change_of_bend, count));
    wide middle = add(mul(half, add(start, end)), bulge(c, curvature));
    return sub(larger(larger(start, end), middle), c->m);
}

// The gap halfway through the frame, if the follower coasts.
INLINE wide midway_gap(const prepared *c, situation s)
{
    return add(sub(s.p, s.x), mul(splat(0.5F), sub(sub(s.g, s.p), mul(s.v, c->dt))));
}

INLINE wide pull_direction(const prepared *c, situation s, wide distance)
{
    return zero_unless(greater(distance, splat(0)), divide(midway_gap(c, s), distance));
}

INLINE wide pull_misfit(const prepared *c, ptrdiff_t count, const component *parts, wide distance)
{
    wide start = splat(0), end = start, start_along = start, end_along = start, bend = start;
    for (const component *part = parts; part < parts + count; part++) {
        situation s = part->s;
        wide direction = pull_direction(c, s, distance);
        wide gap = sub(s.p, s.x), end_gap = sub(s.g, steady_pull(c, s, direction).y);
        start = extend(start, gap, count);
        end = extend(end, end_gap, count);
        start_along = add(start_along, mul(gap, direction));
        end_along = add(end_along, mul(end_gap, direction));
        bend = extend(bend, sub(mul(c->T, s.v), mul(c->m, direction)), count);
    }
    wide middle = sub(mul(splat(0.5F), add(start_along, end_along)), bulge(c, length(bend, count)));
    // The true pull is weaker if the gap falls below m, and askew if it turns.
    wide pull = smaller(smaller(start_along, end_along), middle);
    pull = smaller(mul(c->m, divide(start_along, length(start, count))), pull);
    pull = smaller(mul(c->m, divide(end_along, length(end, count))), pull);
    return sub(c->m, larger(negate(c->m), pull));
}

INLINE void try_spring(const prepared *c, ptrdiff_t count, component *parts)
{
    for (component *part = parts; part < parts + count; part++) {
        part->o = free_spring(c, part->s);
    }
}

// To follow try_spring. Takes the steady pull where it fits better, and says where neither fits.
static mask try_pull(const prepared *c, ptrdiff_t count, component *parts)
{
    wide misfit = spring_misfit(c, count, parts);
    wide distance = splat(0);
    for (const component *part = parts; part < parts + count; part++) {
        distance = extend(distance, midway_gap(c, part->s), count);
    }
    distance = length(distance, count);
    wide other = pull_misfit(c, count, parts, distance);
    mask better = both(greater(misfit, splat(0)), less(other, misfit));
    for (component *part = parts; part < parts + count; part++) {
        outcome pulled = steady_pull(c, part->s, pull_direction(c, part->s, distance));
        part->o = choose_outcome(better, pulled, part->o);
    }
    // A wrong force does harm for as long as it acts, up to a time constant.
    wide harm = mul(choose(better, other, misfit), smaller(c->k, splat(1)));
    return both(greater(c->k, splat(0)), greater(harm, mul(splat((real)1e-6), c->m)));
}

// ---- Frames that fit neither ----

// A piece of a frame, measured from the end that it stays nearer to, so that the gap keeps its
// digits.
INLINE situation next_piece(const prepared *c, situation last, wide shift)
{
    wide gap = sub(last.p, last.x), reach = add(gap, shift);
    return (situation){.x = choose(c->brief, splat(0), negate(reach)),
                       .v = last.v,
                       .g = zero_unless(c->brief, reach),
                       .p = choose(c->brief, gap, negate(shift))};
}

// Tries a piece; halves it if it does not fit, and doubles the next if it does. Meanwhile a part's
// outcome holds the way covered, and the scratch holds the state that has been reached.
static void cut_into_pieces(const prepared *frame, mask lanes, ptrdiff_t count, component *parts)
{
    const wide zero = splat(0);
    // These two bound the work: such a T is nothing beside the frame, and no sane frame is so hard.
    const wide T = larger(mul(frame->dt, splat(0x1p-12F)), frame->T);
    const int patience = 1 << 14;

    component *pieces = parts + count, *reached = pieces + count;
    for (ptrdiff_t i = 0; i < count; i++) {
        reached[i].s = parts[i].s;
        parts[i].o.y = choose(lanes, zero, parts[i].o.y);
    }
    wide left = zero_unless(lanes, splat(1)), size = splat(0.5F);
    for (int tries = 0; any(greater(left, zero)); tries++) {
        size = smaller(size, left);
        prepared c = prepare_exact(T, frame->S, mul(size, frame->dt));
        for (ptrdiff_t i = 0; i < count; i++) {
            pieces[i].s = next_piece(&c, reached[i].s, mul(size, sub(parts[i].s.g, parts[i].s.p)));
        }
        try_spring(&c, count, pieces);
        mask divisible = greater(size, splat(tries < patience ? 0x1p-20F : 0x1p-12F));
        mask taken = unless(greater(left, zero), both(try_pull(&c, count, pieces), divisible));
        mask moved = unless(taken, c.paused);
        for (ptrdiff_t i = 0; i < count; i++) {
            component piece = pieces[i];
            situation *now = &reached[i].s;
            parts[i].o.y =
                choose(moved, add(parts[i].o.y, sub(piece.o.y, piece.s.x)), parts[i].o.y);
            now->x = choose(moved, piece.o.y, now->x);
            now->v = choose(moved, piece.o.u, now->v);
            now->p = choose(moved, piece.s.g, now->p);
        }
        left = sub(left, zero_unless(taken, size));
        size = mul(size, choose(taken, splat(2), splat(0.5F)));
    }
    for (ptrdiff_t i = 0; i < count; i++) {
        wide covered = parts[i].o.y, gap = sub(reached[i].s.p, reached[i].s.x);
        mask nearer_start = less(magnitude(covered), magnitude(gap));
        wide y = choose(nearer_start, add(parts[i].s.x, covered), sub(parts[i].s.g, gap));
        parts[i].o = choose_outcome(lanes, (outcome){y, reached[i].s.v, never()}, parts[i].o);
    }
}

static void apply_limit(const prepared *c, ptrdiff_t count, component *parts)
{
    mask unfit = unless(try_pull(c, count, parts), c->instant);
    if (any(unfit)) {
        cut_into_pieces(c, unfit, count, parts);
    }
}

// ---- The smoother ----

INLINE bool meets_limit(const prepared *c, ptrdiff_t count, const component *parts)
{
    return !c->unlimited && any(greater(spring_misfit(c, count, parts), splat(0)));
}

INLINE outcome exact(const prepared *c, situation s)
{
    component only = {s, free_spring(c, s)};
    if (meets_limit(c, 1, &only)) {
        prepared tuning = *c; // copies, so that the usual path stays in registers
        component parts[ROOM];
        parts[0] = only;
        apply_limit(&tuning, 1, parts);
        only.o = parts[0].o;
    }
    return finish(c, s, only.o);
}

static void exact_vectors(const prepared *c, ptrdiff_t count, component *parts)
{
    try_spring(c, count, parts);
    if (meets_limit(c, count, parts)) {
        apply_limit(c, count, parts);
    }
    for (component *part = parts; part < parts + count; part++) {
        part->o = finish(c, part->s, part->o);
    }
}
