// Packs a grid of runs into lanes, and collects each run's metrics as it ends.
//
// A tile is one tape: its lanes hold LANES / share schedules, each `share` times over. Several
// layers of followers play each block of it, so frame times and input are computed once for them
// all.
#pragma once

#include "metrics.h"
#include "scenario.h"
#include "signals.h"

enum { LAYERS = 16 };

typedef struct {
    followers start, now;
    tally tally;
    int64_t offset[LANES]; // of each lane's follower in the results, or NO_RUN
} layer;

enum { NO_RUN = -1 };

typedef struct {
    world world;
    history history;
    layer layers[LAYERS];
    int layer_count;
    int64_t offset[LANES]; // of each lane's schedule; NO_RUN once it has been reported
} tile;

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

// The share that plays the fewest rows, counting a tape as half a layer. A tie goes to the larger,
// whose lanes end together.
static int best_share(const sd_grid *grid)
{
    int best = LANES;
    double least = INFINITY;
    for (int share = LANES; share >= 1; share /= 2) {
        ptrdiff_t tiles = groups_of(LANES / share, grid->schedule_count);
        ptrdiff_t layers = groups_of(share, grid->follower_count);
        double cost = (double)tiles * (double)((2 * layers) + groups_of(LAYERS, layers));
        if (cost < 0.95 * least) {
            best = share;
            least = cost;
        }
    }
    return best;
}

static void lay_out_followers(tile *t, const sd_grid *grid, ptrdiff_t first, int share)
{
    t->layer_count = fewer(groups_of(share, grid->follower_count - first), LAYERS);
    for (int i = 0; i < t->layer_count; i++) {
        for (int lane = 0; lane < LANES; lane++) {
            ptrdiff_t index = first + ((ptrdiff_t)i * share) + (lane % share);
            bool exists = index < grid->follower_count;
            const sd_follower *follower = &grid->followers[exists ? index : first];
            place_follower(&t->layers[i].start, lane, follower);
            t->layers[i].start.absent[lane] = !exists;
            t->layers[i].offset[lane] = exists ? follower->offset : NO_RUN;
        }
    }
}

static bool start_tile(tile *t, const sd_scenario *scenario, const sd_grid *grid, ptrdiff_t first,
                       int share)
{
    const sd_schedule *schedules[LANES];
    for (int lane = 0; lane < LANES; first++) {
        const sd_schedule *schedule = first < grid->schedule_count ? &grid->schedules[first] : NULL;
        for (int copy = 0; copy < share; copy++, lane++) {
            schedules[lane] = schedule;
            t->offset[lane] = schedule ? schedule->offset : NO_RUN;
        }
    }
    if (!start_world(&t->world, scenario, schedules, metrics_need_time(grid))) {
        return false;
    }
    for (layer *l = t->layers; l < t->layers + t->layer_count; l++) {
        l->now = l->start;
        take_first_target(&l->now, scenario, &t->world.tape);
        memset(&l->tally, 0, sizeof l->tally);
    }
    return true;
}

static void find_endings(tile *t, endings *ends)
{
    const tape *played = &t->world.tape;
    const int64_t block_end = played->first_frame + played->frames;
    int64_t ended = 0;
    for (int lane = 0; lane < LANES; lane++) { // a quick look first: in most blocks none ends
        ended |= played->length[lane] - block_end - 1;
    }
    ends->count = 0;
    if (ended >= 0) {
        return;
    }
    // A counting sort by frame, in which runs that go on, or have been reported, come last.
    enum { NOT_NOW = FRAMES + 1 };
    int frame[LANES], place[NOT_NOW + 2] = {0};
    for (int lane = 0; lane < LANES; lane++) {
        bool now = (played->length[lane] <= block_end) & (t->offset[lane] != NO_RUN);
        frame[lane] = now ? (int)(played->length[lane] - played->first_frame) : NOT_NOW;
        place[frame[lane] + 1]++;
    }
    for (int i = 0; i < NOT_NOW; i++) {
        place[i + 1] += place[i];
    }
    ends->count = place[NOT_NOW];
    for (int lane = 0; lane < LANES; lane++) {
        ends->list[place[frame[lane]]++] = (ending){lane, frame[lane], t->offset[lane]};
        t->offset[lane] = frame[lane] == NOT_NOW ? t->offset[lane] : NO_RUN;
    }
}

INLINE span fold_until(int end, tally *t, const sd_grid *grid, span s)
{
    if (end > s.end) {
        s.first = s.end;
        s.end = end;
        fold(t, grid, s);
    }
    return s;
}

// Stopping the fold at each ending spares it from masking lanes in every frame.
static void measure(layer *l, const sd_grid *grid, span s, const endings *ends)
{
    for (const ending *end = ends->list; end < ends->list + ends->count; end++) {
        s = fold_until(end->frame, &l->tally, grid, s);
        if (l->offset[end->lane] != NO_RUN) {
            report(&l->tally, grid, s, end->lane, end->offset + l->offset[end->lane]);
        }
    }
    fold_until(s.played->frames, &l->tally, grid, s);
    close_block(&l->tally);
}

static bool play_tile(tile *t, const sd_scenario *scenario, const sd_grid *grid)
{
    world *w = &t->world;
    while (wind_clock(&w->clock, &w->tape, scenario)) {
        if (!write_signal(w, scenario)) {
            return false;
        }
        endings ends;
        find_endings(t, &ends);
        for (layer *l = t->layers; l < t->layers + t->layer_count; l++) {
            advance(scenario, false, &w->tape, &l->now, &t->history);
            measure(l, grid, (span){&w->tape, &t->history, 0, 0}, &ends);
        }
        if (!keep_going(scenario, (int64_t)w->tape.frames * LANES * t->layer_count)) {
            return false;
        }
    }
    return true;
}

static sd_status sweep(const sd_scenario *scenario, const sd_grid *grid)
{
    workspace space = allocate_workspace(sizeof(tile));
    tile *t = space.aligned;
    if (!t) {
        return SD_OUT_OF_MEMORY;
    }
    const int share = best_share(grid);
    const int followers_at_once = share * LAYERS, schedules_at_once = LANES / share;
    bool going = true;
    for (ptrdiff_t f = 0; going && f < grid->follower_count; f += followers_at_once) {
        lay_out_followers(t, grid, f, share);
        for (ptrdiff_t s = 0; going && s < grid->schedule_count; s += schedules_at_once) {
            going = start_tile(t, scenario, grid, s, share) && play_tile(t, scenario, grid);
        }
    }
    return release_workspace(space, going);
}
