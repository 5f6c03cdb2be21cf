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
    int64_t offset[LANES]; // of each lane's follower in the results, or NO_RUN
} follower_row;

typedef struct {
    const sd_grid *grid;
    lane_layout layout;
    input_source *source;
    block_context block;
    follower_row rows[MOST_ROWS];
    int row_count;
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
        r->followers->at_rest = false;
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

INLINE frame_range fold_until(int end, const metric_sums *sums, frame_range range)
{
    if (end > range.end) {
        range.first = range.end;
        range.end = end;
        fold_all(sums, range);
    }
    return range;
}

// Stopping the fold at each ending spares it from masking lanes in every frame.
static void measure(const run_batch *batch, const follower_row *r, const endings *ends)
{
    frame_range range = {.block = &batch->block, .grid = batch->grid, .layout = &batch->layout};
    if (batch->grid->reference.recording) {
        record_reference(range);
        return;
    }
    for (const ending *end = ends->list; end < ends->list + ends->count; end++) {
        range = fold_until(end->frame, &r->sums, range);
        if (r->offset[end->lane] != NO_RUN) {
            report(&r->sums, range, end->lane, end->offset + r->offset[end->lane]);
        }
    }
    fold_until(batch->block.inputs->frames, &r->sums, range);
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
        for (follower_row *r = batch->rows; r < batch->rows + batch->row_count; r++) {
            batch->block.followers = r->followers;
            batch->layout.first_follower = r->first_follower;
            if (!advance(&batch->block, false)) {
                return false;
            }
            measure(batch, r, &ends);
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
    batch->layout.lanes_per_schedule = best_lanes_per_schedule(grid);
    batch->source = source;
    batch->block = allocate_block(memory, scenario, &source->inputs);
    for (int i = 0; i < rows_needed(batch, grid->follower_count); i++) {
        batch->rows[i].followers = allocate_followers(memory, space);
        batch->rows[i].start = allocate(memory, space.components, sizeof(follower_state));
        batch->rows[i].sums = allocate_sums(memory, grid, space);
    }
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
