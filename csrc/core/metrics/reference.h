// Metrics against the reference: the same run at a steady frame time, joined by straight lines.
#pragma once

#include "fold.h"

// ---- Recording it ----

INLINE stored *reference_of(frame_range range, int lane)
{
    const sd_reference *reference = &range.grid->reference;
    const lane_layout *layout = range.layout;
    const ptrdiff_t row_size = space_of(range).components * range.grid->follower_count;
    return (stored *)reference->positions + (layout->reference[lane] * reference->rows * row_size) +
           layout->first_follower + (lane & (layout->lanes_per_schedule - 1));
}

static void record_reference(frame_range range)
{
    const sd_reference *reference = &range.grid->reference;
    const block_inputs *inputs = range.block->inputs;
    const ptrdiff_t components = space_of(range).components,
                    follower_count = range.grid->follower_count;
    for (int lane = 0; lane < LANES; lane++) {
        const int64_t length =
            inputs->length[lane] < reference->rows ? inputs->length[lane] : reference->rows - 1;
        if (range.block->followers->absent[lane] || length <= inputs->first_frame) {
            continue;
        }
        const int last = fewer(length - inputs->first_frame, inputs->frames);
        stored *next =
            reference_of(range, lane) + (inputs->first_frame * components * follower_count);
        for (int frame = 0; frame <= last; frame++) {
            for (ptrdiff_t c = 0; c < components; c++, next += follower_count) {
                *next = (stored)row_of(range.block->history.position, c, frame)[lane];
            }
        }
        reference->end_times[range.layout->reference[lane]] = inputs->time[last][lane];
    }
}

// ---- Reading it ----

// The part of the reference that a vector of lanes reads. If they share a schedule, their
// followers lie side by side there, and only the first lane is looked up.
typedef struct {
    int lanes;
    const stored *start[WIDTH];
    double end_time[WIDTH];
    int64_t last_frame[WIDTH];
    double dt;
    ptrdiff_t component_size, row_size;
} reference_reader;

// Where the end of a frame falls in the reference.
typedef struct {
    const stored *before[WIDTH];
    wide fraction; // of the way to the next row; negative past the reference's end
} reference_moment;

INLINE reference_reader read_reference(frame_range range, int at, int lanes)
{
    const sd_reference *reference = &range.grid->reference;
    const ptrdiff_t follower_count = range.grid->follower_count;
    reference_reader reader = {.lanes = lanes,
                               .dt = (stored)reference->dt,
                               .component_size = follower_count,
                               .row_size = space_of(range).components * follower_count};
    for (int i = 0; i < lanes; i++) {
        reader.start[i] = reference_of(range, at + i);
        reader.end_time[i] = reference->end_times[range.layout->reference[at + i]];
        const double frames = rint(reader.end_time[i] / reader.dt);
        reader.last_frame[i] =
            frames >= 1 && frames < (double)reference->rows ? (int64_t)frames - 1 : 0;
    }
    return reader;
}

INLINE reference_moment find_moment(const reference_reader *reader, const double *time)
{
    reference_moment moment;
    real fraction[WIDTH];
    for (int i = 0; i < reader->lanes; i++) {
        const bool within = time[i] <= reader->end_time[i] && time[i] >= 0;
        const double frames = within ? time[i] / reader->dt : 0;
        const int64_t frame =
            frames < (double)reader->last_frame[i] ? (int64_t)frames : reader->last_frame[i];
        moment.before[i] = reader->start[i] + (frame * reader->row_size);
        fraction[i] = within ? (real)(frames - (double)frame) : -1;
    }
    moment.fraction = reader->lanes == 1 ? splat(fraction[0]) : load(fraction);
    return moment;
}

// One component, in the row before the moment (0) or the row after it (1).
INLINE wide reference_value(const reference_reader *reader, const reference_moment *moment,
                            ptrdiff_t c, int after)
{
    const ptrdiff_t offset = (c * reader->component_size) + (after * reader->row_size);
    if (reader->lanes == 1) {
        return load_array(moment->before[0] + offset);
    }
    real values[WIDTH];
    for (int i = 0; i < WIDTH; i++) {
        values[i] = moment->before[i][offset];
    }
    return load(values);
}

// ---- deviation and peak_shake ----

typedef struct {
    row error; // of this component, after the latest frame
    row deviation, peak_shake, was_nan;
} error_sums;

INLINE quaternion rotation_error(const reference_reader *reader, const reference_moment *moment,
                                 quaternion y)
{
    quaternion before, after;
    for (int c = X; c <= W; c++) {
        before.at[c] = reference_value(reader, moment, c, 0);
        after.at[c] = reference_value(reader, moment, c, 1);
    }
    return rotation_between(y, slerp(before, after, moment->fraction));
}

INLINE void fold_error_of_lanes(error_sums *sums, frame_range range, sd_space space, int at,
                                int lanes_to_look_up)
{
    const reference_reader reader = read_reference(range, at, lanes_to_look_up);
    const block_inputs *inputs = range.block->inputs;
    row *position = range.block->history.position;
    const real *period = range.block->followers->period + at;
    wide deviation = load(sums->deviation + at), peak_shake = load(sums->peak_shake + at);
    mask nan = never();
    for (int frame = range.first + 1; frame <= range.end; frame++) {
        const reference_moment moment = find_moment(&reader, inputs->time[frame] + at);
        quaternion turn = {{splat(0)}};
        if (space.kind == SD_ROTATION) {
            turn = rotation_error(&reader, &moment, load_quaternion(position, frame, at));
        }
        wide size = splat(0), change = splat(0);
        for (ptrdiff_t c = 0; c < space.components; c++) {
            // Measured from the row before, so that a position far from 0 costs no digits.
            const wide before = reference_value(&reader, &moment, c, 0);
            const wide way =
                shortest(space, sub(reference_value(&reader, &moment, c, 1), before), period);
            const wide y = load(row_of(position, c, frame) + at);
            const wide error =
                space.kind == SD_ROTATION
                    ? turn.at[c]
                    : shortest(space, sub(sub(y, before), mul(way, moment.fraction)), period);
            const wide jump = shortest(space, sub(error, load(sums[c].error + at)), period);
            size = add_to_length(size, error, space.components);
            change = add_to_length(change, jump, space.components);
            store(sums[c].error + at, error);
        }
        const mask counted = not_less(moment.fraction, splat(0));
        size = zero_unless(counted, finish_length(size, space.components));
        deviation = larger(size, deviation);
        peak_shake =
            larger(zero_unless(counted, finish_length(change, space.components)), peak_shake);
        nan = either(nan, either_nan(size, size));
    }
    store(sums->deviation + at, deviation);
    store(sums->peak_shake + at, peak_shake);
    store_where(sums->was_nan + at, nan, literal(1));
}

static void fold_error(error_sums *sums, frame_range range)
{
    const sd_space space = space_of(range);
    const bool side_by_side = range.layout->lanes_per_schedule >= WIDTH;
    for (int at = 0; at < LANES; at += WIDTH) {
        if (side_by_side && space.kind == SD_LINE) { // the usual case, compiled by itself
            fold_error_of_lanes(sums, range, (sd_space){SD_LINE, 1}, at, 1);
        } else {
            fold_error_of_lanes(sums, range, space, at, side_by_side ? 1 : WIDTH);
        }
    }
}

INLINE double deviation_of(const error_sums *sums, frame_range range, int lane)
{
    return (void)range, sums->was_nan[lane] != 0 ? NAN : sums->deviation[lane];
}

INLINE double peak_shake_of(const error_sums *sums, frame_range range, int lane)
{
    return (void)range, sums->was_nan[lane] != 0 ? NAN : sums->peak_shake[lane];
}
