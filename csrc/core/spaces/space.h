// What differs between a line, an angle and a vector: how a smoother steps there, and the
// difference between two positions. Loops and metrics are written over these.
#pragma once

#include "../smoothers/all.h"
#include "angles.h"
#include "rows.h"

// Where a step should head. For an angle, that is the target's turn which is nearest the position.
INLINE situation aim(sd_space space, situation s, const real *period)
{
    return space.kind == SD_ANGLE ? unwrap(s, load(period)) : s;
}

// a - b in the frames from `first` up to `end`. Angles have been brought onto one turn by then.
static void subtract(sd_space space, row *difference, row *a, row *b, int first, int end)
{
    for (ptrdiff_t c = 0; c < space.components; c++) {
        for (int frame = first; frame < end; frame++) {
            EACH_GROUP (group, at) {
                wide apart = sub(load(row_of(a, c, frame) + at), load(row_of(b, c, frame) + at));
                store(row_of(difference, c, frame) + at, apart);
            }
        }
    }
}

INLINE wide length_of(sd_space space, row *difference, int frame, int at)
{
    wide sum = splat(0);
    for (ptrdiff_t c = 0; c < space.components; c++) {
        sum = add_to_length(sum, load(row_of(difference, c, frame) + at), space.components);
    }
    return finish_length(sum, space.components);
}
