// `exact` and `exact_stop` for a whole row of scalars. Few lanes cross the speed limit in any one
// frame, so those of all the groups are packed together before their frames are cut into pieces.
#pragma once

#include "../spaces/rows.h"
#include "exact_stop.h"

// What cutting a frame needs and gives, lane by lane.
enum { CUT_T, CUT_S, CUT_DT, CUT_X, CUT_V, CUT_G, CUT_P, CUT_Y, CUT_U, CUT_UNFIT, CUT_ROWS };

static void cut_unfit_lanes(row lanes[CUT_ROWS], const step_resources *resources)
{
    int from[LANES], count = 0;
    for (int lane = 0; lane < LANES; lane++) {
        from[count] = lane;
        count += lanes[CUT_UNFIT][lane] != 0;
    }
    const int vectors = (count + WIDTH - 1) / WIDTH;
    _Alignas(CACHE_LINE) row packed[CUT_UNFIT];
    for (int i = 0; i < vectors * WIDTH; i++) {
        const int lane = from[i < count ? i : 0];
        for (int number = 0; number < CUT_Y; number++) {
            packed[number][i] = lanes[number][lane];
        }
    }
    cutting cuts[GROUPS];
    component parts[GROUPS][SCRATCH_PER_COMPONENT];
    for (int i = 0, at = 0; i < vectors; i++, at += WIDTH) {
        const parameters given = {.T = load(packed[CUT_T] + at),
                                  .S = load(packed[CUT_S] + at),
                                  .dt = load(packed[CUT_DT] + at),
                                  .resources = resources};
        parts[i][0] = (component){.s = {load(packed[CUT_X] + at), load(packed[CUT_V] + at),
                                        load(packed[CUT_G] + at), load(packed[CUT_P] + at)}};
        start_cutting(cuts + i, given, always(), 1, parts[i]);
    }
    cut_scalars(cuts, vectors);
    for (int i = 0, at = 0; i < vectors; i++, at += WIDTH) {
        store(packed[CUT_Y] + at, parts[i]->o.y);
        store(packed[CUT_U] + at, parts[i]->o.u);
    }
    for (int i = 0; i < count; i++) {
        lanes[CUT_Y][from[i]] = packed[CUT_Y][i];
        lanes[CUT_U][from[i]] = packed[CUT_U][i];
    }
}

INLINE void limit_row(const exact_constants c[GROUPS], component parts[GROUPS])
{
    mask unfit[GROUPS], any_unfit = never();
    EACH_GROUP (group, at) {
        unfit[group] = unless(try_pull(c + group, 1, parts + group), c[group].edges.instant);
        any_unfit = either(any_unfit, unfit[group]);
    }
    if (RARELY(any(any_unfit))) {
        _Alignas(CACHE_LINE) row lanes[CUT_ROWS];
        EACH_GROUP (group, at) {
            const parameters given = c[group].given;
            const component part = parts[group];
            const wide numbers[CUT_ROWS] = {
                given.T,  given.S,  given.dt, part.s.x, part.s.v,
                part.s.g, part.s.p, part.o.y, part.o.u, zero_unless(unfit[group], splat(1))};
            UNROLLED for (int i = 0; i < CUT_ROWS; i++) {
                store(lanes[i] + at, numbers[i]);
            }
        }
        cut_unfit_lanes(lanes, c->given.resources);
        EACH_GROUP (group, at) {
            parts[group].o.y = load(lanes[CUT_Y] + at);
            parts[group].o.u = load(lanes[CUT_U] + at);
        }
    }
}

INLINE void exact_row(const void *constants, component *parts)
{
    const exact_constants *c = constants;
    bool unlimited = true;
    EACH_GROUP (group, at) {
        try_spring(c + group, 1, parts + group);
        unlimited &= c[group].unlimited;
    }
    if (!unlimited) {
        mask over = never();
        EACH_GROUP (group, at) {
            over = either(over, greater(spring_error(c + group, 1, parts + group), splat(0)));
        }
        if (any(over)) {
            limit_row(c, parts);
        }
    }
    EACH_GROUP (group, at) {
        parts[group].o = finish(c[group].edges, parts[group].s, parts[group].o);
    }
}

INLINE void exact_stop_row(const void *constants, component *parts)
{
    exact_row(constants, parts);
    EACH_GROUP (group, at) {
        parts[group].o = stop_at_ends((const exact_constants *)constants + group, parts[group].s,
                                      parts[group].o);
    }
}
