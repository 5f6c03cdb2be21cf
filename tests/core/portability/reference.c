// reference BACK_END: holds the core to the measurements in tests/data, bit for bit.
#include "driver.h"

enum { LINE = 1024, COLUMNS = 32, ROWS = 2048, AXES = 3, FRAMES = 1 << 14 };

// ---- A CSV file, a row at a time ----

typedef struct {
    char text[LINE];
    const char *cells[COLUMNS + 1]; // NULL past the last
} line;

typedef struct {
    FILE *file;
    line header, row;
    int rows_read;
} table;

static bool read_line(FILE *file, line *l)
{
    if (!fgets(l->text, LINE, file)) {
        return false;
    }
    l->text[strcspn(l->text, "\r\n")] = '\0';
    int count = 0;
    l->cells[count++] = l->text;
    for (char *comma = l->text; (comma = strchr(comma, ',')); l->cells[count++] = comma) {
        require(count < COLUMNS, "fewer columns");
        *comma++ = '\0';
    }
    l->cells[count] = NULL;
    return true;
}

static void open_table(table *t, const char *path)
{
    *t = (table){.file = fopen(path, "r")};
    require(t->file && read_line(t->file, &t->header), path);
}

static bool next_row(table *t)
{
    if (read_line(t->file, &t->row)) {
        return ++t->rows_read;
    }
    require(t->rows_read > 0, "a file with rows");
    fclose(t->file);
    return false;
}

static const char *find_cell(const table *t, const char *name)
{
    for (int i = 0; t->header.cells[i]; i++) {
        if (strcmp(t->header.cells[i], name) == 0) {
            return t->row.cells[i];
        }
    }
    return NULL;
}

static const char *cell(const table *t, const char *name)
{
    require(find_cell(t, name), name);
    return find_cell(t, name);
}

static double number(const table *t, const char *name) { return strtod(cell(t, name), NULL); }

// The column `name`, or for a vector `name_x`, `name_y` or `name_z`.
static float component(const table *t, const char *name, int axis)
{
    char with_axis[LINE];
    snprintf(with_axis, LINE, "%s_%c", name, "xyz"[axis]);
    return (float)number(t, find_cell(t, name) ? name : with_axis);
}

static int index_of(const char *name, const char *const *names, int count)
{
    for (int i = 0;; i++) {
        require(i < count, name);
        if (strcmp(names[i], name) == 0) {
            return i;
        }
    }
}

// ---- Comparing ----

static int compared, wrong;

static void expect(const table *t, const char *what, float actual, float measured)
{
    compared++;
    if (memcmp(&actual, &measured, sizeof actual) != 0 && !(isnan(actual) && isnan(measured))) {
        if (wrong++ < 10) {
            printf("row %d, %s: %.9g is not %.9g\n", t->rows_read, what, actual, measured);
        }
    }
}

// ---- Steps ----

typedef struct {
    const char *path;
    const char *smoother; // NULL if each row names its own
    int components;
    bool angle;
} step_file;

static const step_file step_files[] = {
    {"tests/data/steps.csv", NULL, 1, false},
    {"tests/data/angle_steps.csv", "unity", 1, true},
    {"tests/data/vector2_steps.csv", "unity", 2, false},
    {"tests/data/vector2_steps.csv", "unity_6_3", 2, false},
    {"tests/data/vector3_steps.csv", "unity", 3, false},
    {"tests/data/vector3_steps.csv", "unity_6_3", 3, false},
};

static sd_array array_of(float rows[ROWS][AXES])
{
    return (sd_array){(char *)rows, sizeof *rows, .component_stride = sizeof **rows};
}

static bool next_row_for(table *t, step_file file, sd_smoother smoother)
{
    while (next_row(t)) {
        const char *name = file.smoother ? file.smoother : cell(t, "smoother");
        if (index_of(name, smoother_names, SD_SMOOTHER_COUNT) == (int)smoother) {
            return true;
        }
    }
    return false;
}

// All of a smoother's rows go in one call, so that neighbouring lanes take different branches.
static void check_steps(const sd_backend *backend, step_file file, sd_smoother smoother,
                        sd_precision precision)
{
    static const char *const names[] = {"current",   "target", "velocity",       "smooth_time",
                                        "max_speed", "dt",     "previous_target"};
    static float arguments[SD_ARGUMENT_COUNT][ROWS][AXES], results[2][ROWS][AXES];
    sd_steps steps = {.smoother = smoother,
                      .space = space_for(file.components, file.angle),
                      .host = {.keep_going = never_stop},
                      .position = array_of(results[0]),
                      .velocity = array_of(results[1])};
    for (int i = 0; i < SD_ARGUMENT_COUNT; i++) {
        steps.arguments[i] = array_of(arguments[i]);
    }
    table t;
    for (open_table(&t, file.path); next_row_for(&t, file, smoother); steps.count++) {
        require(steps.count < ROWS, "fewer rows");
        for (int i = 0; i < COUNT(names); i++) {
            bool absent = i == SD_PREVIOUS_TARGET && !find_cell(&t, names[i]);
            for (int axis = 0; !absent && axis < file.components; axis++) {
                arguments[i][steps.count][axis] = component(&t, names[i], axis);
            }
        }
        arguments[SD_PERIOD][steps.count][0] = 360;
    }

    require(backend->kernels[precision]->step(&steps) == SD_DONE, "memory");

    open_table(&t, file.path);
    for (int row = 0; next_row_for(&t, file, smoother); row++) {
        for (int i = 0; i < COUNT(results); i++) {
            char name[COLUMNS];
            snprintf(name, sizeof name, "%s_%s", precision_names[precision],
                     i == 0 ? "position" : "velocity");
            for (int axis = 0; axis < file.components; axis++) {
                expect(&t, file.path, results[i][row][axis], component(&t, name, axis));
            }
        }
    }
}

// ---- Whole runs ----

// A stop is a frame that ends at rest, and did not start so.
static void check_stops(const table *t, const float *velocity, ptrdiff_t frames)
{
    char *measured = (char *)cell(t, "stops");
    for (ptrdiff_t frame = 0; frame < frames; frame++) {
        if (velocity[frame + 1] == 0 && velocity[frame] != 0) {
            expect(t, "stop", (float)(frame + 1), strtof(measured, &measured));
        }
    }
    expect(t, "stops left over", (float)strlen(measured), 0);
}

static void check_scenario(const sd_backend *backend, const table *t)
{
    static const char *const targetings[] = {"relative", "absolute"};
    const sd_scenario scenario = {
        .smoother = index_of(cell(t, "smoother"), smoother_names, SD_SMOOTHER_COUNT),
        .targeting = index_of(cell(t, "targeting"), targetings, COUNT(targetings)),
        .space = {SD_LINE, 1},
        .timing = SD_STEADY,
        .signal = SD_KEY_CYCLE,
        .host = {.keep_going = never_stop}};
    const schedule_row row = {.timing = {number(t, "dt")},
                              .signal = {number(t, "positive"), number(t, "negative"),
                                         number(t, "neutral"), number(t, "change_velocity")},
                              .duration = number(t, "duration")};
    const sd_schedules schedule = columns_of(&row, 1);
    sd_follower *follower = new_followers(1, scenario.space);
    *follower = (sd_follower){.smooth_time = number(t, "smooth_time"),
                              .max_speed = number(t, "max_speed"),
                              .speed = number(t, "speed")};
    const sd_kernels *kernels =
        backend->kernels[index_of(cell(t, "precision"), precision_names, SD_FLOAT64)];

    static double time[FRAMES];
    static float position[FRAMES], velocity[FRAMES], unused[FRAMES];
    static bool guard[FRAMES];
    sd_trace trace = {0, time, position, velocity, unused, unused, unused, unused, unused, guard};
    require(kernels->frame_times(&scenario, &schedule, NULL, &trace.frames) == SD_DONE, "memory");
    require(trace.frames < FRAMES, "a shorter run");
    require(kernels->trace(&scenario, &schedule, follower, &trace) == SD_DONE, "memory");
    free(follower);

    const ptrdiff_t last_row = trace.frames - 1; // a row holds the state before its frame
    expect(t, "frames", (float)trace.frames, (float)number(t, "frames"));
    expect(t, "last position", position[last_row], (float)number(t, "last_row_position"));
    expect(t, "last velocity", velocity[last_row], (float)number(t, "last_row_velocity"));
    check_stops(t, velocity, trace.frames);
}

int main(int count, char **arguments)
{
    require(count == 2, "the name of a back end");
    const sd_backend *backend = backend_called(arguments[1]);
    sd_enter_strict_math();
    for (int file = 0; file < COUNT(step_files); file++) {
        for (int smoother = 0; smoother < SD_SMOOTHER_COUNT; smoother++) {
            check_steps(backend, step_files[file], smoother, SD_FLOAT32);
            check_steps(backend, step_files[file], smoother, SD_MONO);
        }
    }
    table t;
    for (open_table(&t, "tests/data/scenarios.csv"); next_row(&t);) {
        check_scenario(backend, &t);
    }
    printf("%s: %d of %d measured numbers differ\n", backend->name, wrong, compared);
    return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
