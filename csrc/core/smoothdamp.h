// The core's whole interface. Plain C11: it knows nothing of Python.
#ifndef SMOOTHDAMP_H
#define SMOOTHDAMP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "smoother_table.h"

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define SD_X86_64 1
#else
#define SD_X86_64 0
#endif

#if defined(__aarch64__) || defined(_M_ARM64)
#define SD_ARM64 1
#else
#define SD_ARM64 0
#endif

typedef enum { SD_FLOAT32, SD_MONO, SD_FLOAT64, SD_PRECISION_COUNT } sd_precision;

// ---- Arrays ----

// Elements are floats, or doubles in SD_FLOAT64, and aligned. Strides are in bytes.
typedef struct {
    char *data;
    ptrdiff_t stride;       // to the next element, vector or run
    ptrdiff_t inner_stride; // to a vector's next component, or a run's next frame
} sd_array;

// ---- Single steps ----

typedef enum {
    SD_CURRENT,
    SD_TARGET,
    SD_VELOCITY,
    SD_SMOOTH_TIME,
    SD_MAX_SPEED,
    SD_DT,
    SD_PREVIOUS_TARGET,
    SD_PERIOD, // angles only
    SD_ARGUMENT_COUNT
} sd_argument;

// Many independent steps. A result may be the same array as an argument.
typedef struct {
    sd_smoother smoother;
    bool angle;
    ptrdiff_t count;
    ptrdiff_t components; // vectors only
    sd_array arguments[SD_ARGUMENT_COUNT];
    sd_array position, velocity;
} sd_steps;

// ---- Runs ----

typedef enum { SD_RELATIVE, SD_ABSOLUTE, SD_GIVEN } sd_targeting;

typedef enum {
    SD_STEADY,   // dt
    SD_UNSTEADY, // low, high
    SD_HITCH,    // dt, every, length
    SD_VSYNC,    // refresh, miss
    SD_RECORDED
} sd_timing;

// What drives a run: the input, or the target itself under SD_GIVEN.
typedef enum {
    SD_CONSTANT,  // value
    SD_KEY_CYCLE, // positive, negative, neutral, change_velocity, snap
    SD_JUMP,      // at
    SD_SINE,      // frequency
    SD_SAMPLES,
    SD_FUNCTION
} sd_signal;

enum { SD_TIMING_NUMBERS = 3, SD_SIGNAL_NUMBERS = 5 };

// One step of the user's own smoother, which is to replace the position and the velocity.
typedef struct {
    int64_t frame;
    double position, velocity, target, previous_target, smooth_time, max_speed, dt;
} sd_custom_step;

// The caller's side of a long call. A callback ends the call by returning false.
typedef struct {
    void *context;
    bool (*keep_going)(void *context, int64_t frames_since_last_call);
    bool (*sample)(void *context, const double *times, double *values, int count);
    void (*step)(void *context, sd_custom_step *step); // if set, it replaces the smoother
} sd_host;

typedef struct {
    const double *data;
    ptrdiff_t count;
} sd_series;

// What all the runs of one call have in common.
typedef struct {
    sd_smoother smoother;
    sd_targeting targeting;
    bool angle;
    sd_timing timing;
    sd_signal signal;
    sd_series recorded_dt;
    sd_series sample_times, sample_values; // times rise from 0
    sd_host host;
} sd_scenario;

// The half of a run's settings that decides its frame times and its signal.
typedef struct {
    double timing[SD_TIMING_NUMBERS]; // as listed in sd_timing
    double signal[SD_SIGNAL_NUMBERS]; // as listed in sd_signal
    double duration;
    uint64_t seed;
    int64_t offset;
} sd_schedule;

// The other half: the object that follows, and where it starts.
typedef struct {
    double position, velocity;
    double target; // the first previous target, unless a signal gives the target
    double smooth_time, max_speed, speed, period;
    int64_t offset;
} sd_follower;

// One run, frame by frame. Columns have the element type of sd_array unless it is spelled out.
typedef struct {
    ptrdiff_t frames;
    double *time;                       // frames + 1: the start, then after each frame
    void *position, *velocity, *target; // likewise
    void *dt, *input, *distance, *gap;
    bool *guard;
} sd_trace;

// Runs whose targets and frame times are given as arrays.
typedef struct {
    ptrdiff_t runs, frames;
    const sd_follower *followers;
    sd_array target, dt;
    sd_array position, velocity;
} sd_paths;

typedef enum {
    SD_OVERSHOOT_UP,
    SD_OVERSHOOT_DOWN,
    SD_STOP_COUNT,
    SD_PEAK_SPEED,
    SD_FINAL_POSITION,
    SD_PEAK_SCREEN_SPEED,
    SD_FINAL_GAP,
    SD_MAX_GAP,
    SD_RMS_GAP,
    SD_SETTLE_TIME,
    SD_JITTER,
    SD_METRIC_COUNT
} sd_metric;

// Every schedule with every follower. A run's metrics go to the sum of their two offsets.
typedef struct {
    const sd_schedule *schedules;
    const sd_follower *followers;
    ptrdiff_t schedule_count, follower_count;
    double tolerance;
    void *metrics[SD_METRIC_COUNT]; // doubles, but int64 for SD_STOP_COUNT; NULL if not wanted
} sd_grid;

typedef enum { SD_DONE, SD_STOPPED_BY_HOST, SD_OUT_OF_MEMORY } sd_status;

// ---- Back ends ----

// The core as compiled for one instruction set and one precision.
typedef struct {
    void (*step)(const sd_steps *);
    sd_status (*step_vectors)(const sd_steps *);
    sd_status (*follow)(const sd_scenario *, const sd_paths *);
    sd_status (*trace)(const sd_scenario *, const sd_schedule *, const sd_follower *,
                       const sd_trace *);
    sd_status (*sweep)(const sd_scenario *, const sd_grid *);
    // Counts a run's frames, and writes their times unless `dt` is NULL.
    sd_status (*frame_times)(const sd_scenario *, const sd_schedule *, double *dt,
                             ptrdiff_t *count);
} sd_kernels;

typedef struct {
    const char *name;
    bool (*usable)(void);
    const sd_kernels *kernels[SD_PRECISION_COUNT];
} sd_backend;

// The back ends that this machine can run, fastest first; NULL past the last.
const sd_backend *sd_usable_backend(int rank);

#endif
