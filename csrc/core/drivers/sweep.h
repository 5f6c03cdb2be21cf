// Packs a grid of runs into lanes, and collects each run's metrics as it ends.
//
// A batch has one row of schedules: LANES / lanes_per_schedule of them, each in that many lanes.
// Several rows of followers play each of its blocks, so frame times and input are computed once for
// them all.
#pragma once

#include "../metrics/all.h"
#include "../scenario/advance.h"
#include "../scenario/signals.h"

enum { MOST_ROWS = 16, NO_RUN = -1 };

typedef struct {
    followers *followers;
    follower_state *start;
    metric_sums sums;
    ptrdiff_t first_follower;
    bool may_rest;         // the last block ended as it began
    int64_t offset[LANES]; // of each lane's follower in the results, or NO_RUN
} follower_row;

typedef struct {
    const sd_grid *grid;
    lane_layout layout;
    reference_moments *moments; // NULL unless a metric reads the reference
    input_source *source;
    block_context block;
    follower_row rows[MOST_ROWS];
    int row_count;
    bool needs_history;
    int64_t offset[LANES]; // of each lane's schedule; NO_RUN once it has been reported
} run_batch;

typedef struct {
    int lane, frame;
    int64_t offset;
} ending;

// The runs that end within a block, earliest first.
typedef struct {
    ending list[LANES];
    int count;
} endings;

INLINE ptrdiff_t groups_of(ptrdiff_t size, ptrdiff_t count) { return (count + size - 1) / size; }

// The layout that plays the fewest rows, counting the inputs as half a row of followers. A tie goes
// to more lanes, since those of one schedule end together.
static int best_lanes_per_schedule(const sd_grid *grid)
{
    int best = LANES;
    double least = INFINITY;
    for (int lanes = LANES; lanes >= 1; lanes /= 2) {
        ptrdiff_t batches = groups_of(LANES / lanes, grid->schedule_count);
        ptrdiff_t rows = groups_of(lanes, grid->follower_count);
        double cost = (double)batches * (double)((2 * rows) + groups_of(MOST_ROWS, rows));
        if (cost < 0.95 * least) {
            best = lanes;
            least = cost;
        }
    }
    return best;
}

INLINE int rows_needed(const run_batch *batch, ptrdiff_t followers_left)
{
    return fewer(groups_of(batch->layout.lanes_per_schedule, followers_left), MOST_ROWS);
}

static void lay_out_followers(run_batch *batch, ptrdiff_t first)
{
    const sd_grid *grid = batch->grid;
    const sd_space space = batch->block.scenario->space;
    const int lanes = batch->layout.lanes_per_schedule;
    batch->row_count = rows_needed(batch, grid->follower_count - first);
    for (int i = 0; i < batch->row_count; i++) {
        follower_row *r = &batch->rows[i];
        for (int lane = 0; lane < LANES; lane++) {
            ptrdiff_t index = first + ((ptrdiff_t)i * lanes) + (lane % lanes);
            bool exists = index < grid->follower_count;
            const sd_follower *next =
                sd_follower_at(grid->followers, exists ? index : first, space);
            place_follower(r->followers, lane, next, space);
            r->followers->absent[lane] = !exists;
            r->offset[lane] = exists ? next->offset : NO_RUN;
        }
        note_limits(r->followers, batch->block.scenario);
        r->first_follower = first + ((ptrdiff_t)i * lanes);
        r->followers->first_run = (int64_t)i * LANES;
        memcpy(r->start, r->followers->state, (size_t)space.components * sizeof *r->start);
    }
}

static bool start_batch(run_batch *batch, ptrdiff_t first)
{
    const sd_grid *grid = batch->grid;
    const sd_scenario *scenario = batch->block.scenario;
    const sd_schedule *schedules[LANES];
    for (int lane = 0; lane < LANES; first++) {
        const sd_schedule *schedule = first < grid->schedule_count ? &grid->schedules[first] : NULL;
        for (int copy = 0; copy < batch->layout.lanes_per_schedule; copy++, lane++) {
            schedules[lane] = schedule;
            batch->offset[lane] = schedule ? schedule->offset : NO_RUN;
            batch->layout.reference[lane] = schedule ? schedule->reference : 0;
        }
    }
    const bool keep_time = grid->reference.recording || wants_metric_with(grid, SD_TIMED);
    if (!start_inputs(batch->source, scenario, schedules, keep_time)) {
        return false;
    }
    for (follower_row *r = batch->rows; r < batch->rows + batch->row_count; r++) {
        memcpy(r->followers->state, r->start,
               (size_t)scenario->space.components * sizeof *r->start);
        r->followers->at_rest = r->may_rest = false;
        take_first_target(r->followers, scenario, batch->block.inputs);
        clear_sums(&r->sums);
    }
    return true;
}

static void find_endings(run_batch *batch, endings *ends)
{
    const block_inputs *inputs = batch->block.inputs;
    const int64_t block_end = inputs->first_frame + inputs->frames;
    int64_t ended = 0;
    for (int lane = 0; lane < LANES; lane++) { // a quick look first: in most blocks none ends
        ended |= inputs->length[lane] - block_end - 1;
    }
    ends->count = 0;
    if (ended >= 0) {
        return;
    }
    // A counting sort by frame, in which runs that go on, or have been reported, come last.
    enum { NOT_NOW = FRAMES + 1 };
    int frame[LANES], place[NOT_NOW + 2] = {0};
    for (int lane = 0; lane < LANES; lane++) {
        bool now = (inputs->length[lane] <= block_end) & (batch->offset[lane] != NO_RUN);
        frame[lane] = now ? (int)(inputs->length[lane] - inputs->first_frame) : NOT_NOW;
        place[frame[lane] + 1]++;
    }
    for (int i = 0; i < NOT_NOW; i++) {
        place[i + 1] += place[i];
    }
    ends->count = place[NOT_NOW];
    for (int lane = 0; lane < LANES; lane++) {
        ends->list[place[frame[lane]]++] = (ending){lane, frame[lane], batch->offset[lane]};
        batch->offset[lane] = frame[lane] == NOT_NOW ? batch->offset[lane] : NO_RUN;
    }
}

INLINE frame_range block_start(const run_batch *batch)
{
    return (frame_range){&batch->block, batch->grid, &batch->layout, batch->moments, 0, 0};
}

// How a row's frames get into its sums.
typedef enum { FROM_HISTORY, IN_THE_LOOP, NOT_AT_ALL } folding;

INLINE frame_range fold_until(int end, folding how, const metric_sums *sums, frame_range range)
{
    if (end > range.end) {
        range.first = range.end;
        range.end = end;
        if (how == FROM_HISTORY) {
            fold_all(sums, range);
        } else if (how == IN_THE_LOOP) {
            play_built_in(range.block,
                          (loop_task){range.first, end, FOLD, sums->of[ALWAYS_FOLDED]});
        }
    }
    return range;
}

// Stopping the fold at each ending spares it from masking lanes in every frame.
static void measure(const run_batch *batch, const follower_row *r, const endings *ends, folding how)
{
    frame_range range = block_start(batch);
    for (const ending *end = ends->list; end < ends->list + ends->count;) {
        range = fold_until(end->frame, how, &r->sums, range);
        if (how != FROM_HISTORY) {
            memcpy(batch->block.history.position[range.end], r->followers->state->position,
                   sizeof(row));
        }
        ended_runs runs;
        for (runs.count = 0; end < ends->list + ends->count && end->frame == range.end; end++) {
            runs.lane[runs.count] = end->lane;
            runs.offset[runs.count] = end->offset + r->offset[end->lane];
            runs.count += r->offset[end->lane] != NO_RUN;
        }
        report(&r->sums, range, &runs);
    }
    fold_until(batch->block.inputs->frames, how, &r->sums, range);
    close_block(r->sums.of[ALWAYS_FOLDED]);
}

static void fold_in_the_loop(run_batch *batch, follower_row *r, const endings *ends)
{
    const history *h = &batch->block.history;
    const int last = batch->block.inputs->frames;
    r->followers->at_rest = false;
    measure(batch, r, ends, IN_THE_LOOP);
    r->may_rest = batch->block.inputs->steady && same_bits(h->position[0], h->position[last]) &&
                  same_bits(h->velocity[0], h->velocity[last]);
}

static bool play_row(run_batch *batch, follower_row *r, const endings *ends)
{
    block_context *block = &batch->block;
    block->followers = r->followers;
    batch->layout.first_follower = r->first_follower;
    if (!batch->needs_history && stays_at_rest(block)) {
        measure(batch, r, ends, NOT_AT_ALL);
        return keep_going_after(block);
    }
    if (!batch->needs_history && !r->may_rest) {
        fold_in_the_loop(batch, r, ends);
        return keep_going_after(block);
    }
    r->may_rest = false; // a history shows whether it does
    if (!advance(block, HISTORY)) {
        return false;
    }
    if (batch->grid->reference.recording) {
        record_reference(block_start(batch));
    } else {
        measure(batch, r, ends, FROM_HISTORY);
    }
    return true;
}

static bool play_batch(run_batch *batch)
{
    const sd_scenario *scenario = batch->block.scenario;
    input_source *source = batch->source;
    while (next_block(&source->clock, &source->inputs, scenario)) {
        if (!write_signal(source, scenario)) {
            return false;
        }
        endings ends;
        find_endings(batch, &ends);
        if (batch->moments) {
            find_moments(batch->moments, block_start(batch));
        }
        for (follower_row *r = batch->rows; r < batch->rows + batch->row_count; r++) {
            if (!play_row(batch, r, &ends)) {
                return false;
            }
        }
    }
    return true;
}

static run_batch *allocate_batch(workspace *memory, const sd_scenario *scenario,
                                 const sd_grid *grid)
{
    const sd_space space = scenario->space;
    input_source *source = allocate_input_source(memory, space);
    run_batch *batch = allocate(memory, 1, sizeof *batch);
    if (!batch) {
        return NULL;
    }
    batch->grid = grid;
    batch->layout.lanes_per_schedule = source->lanes_per_schedule = best_lanes_per_schedule(grid);
    batch->source = source;
    batch->block = allocate_block(memory, scenario, &source->inputs);
    for (int i = 0; i < rows_needed(batch, grid->follower_count); i++) {
        batch->rows[i].followers = allocate_followers(memory, space);
        batch->rows[i].start = allocate(memory, space.components, sizeof(follower_state));
        batch->rows[i].sums = allocate_sums(memory, grid, space);
    }
    if (wants_metric_with(grid, SD_REFERENCED)) {
        batch->moments = allocate(memory, 1, sizeof *batch->moments);
    }
    batch->needs_history = !FOLDS_IN_THE_LOOP || space.kind != SD_LINE || scenario->host.step ||
                           grid->reference.recording || !wants_only_motion(&batch->rows[0].sums);
    return memory->exhausted ? NULL : batch;
}

static bool play_grid(run_batch *batch)
{
    const int followers_at_once = batch->layout.lanes_per_schedule * MOST_ROWS;
    const int schedules_at_once = LANES / batch->layout.lanes_per_schedule;
    bool going = true;
    for (ptrdiff_t f = 0; going && f < batch->grid->follower_count; f += followers_at_once) {
        lay_out_followers(batch, f);
        for (ptrdiff_t s = 0; going && s < batch->grid->schedule_count; s += schedules_at_once) {
            going = start_batch(batch, s) && play_batch(batch);
        }
    }
    return going;
}

static sd_status sweep(const sd_scenario *scenario, const sd_grid *grid)
{
    workspace memory = {0};
    run_batch *batch = allocate_batch(&memory, scenario, grid);
    return release_workspace(&memory, batch && play_grid(batch));
}
