// The functions that play whole runs. Python has checked the settings; this checks the memory.
#include "binding.h"

// A structured array whose rows are one of the core's structs.
typedef struct {
    size_t row_size;
    const void *rows;
    ptrdiff_t count;
} table;

static int parse_table(PyObject *object, void *parsed)
{
    table *t = parsed;
    PyArrayObject *array = sd_as_array(object, 1, NPY_VOID, NPY_ARRAY_C_CONTIGUOUS);
    if (!array) {
        return 0;
    }
    if ((size_t)PyArray_ITEMSIZE(array) != t->row_size || PyArray_SIZE(array) == 0) {
        PyErr_SetString(PyExc_ValueError, "the core was given a table of the wrong size");
        return 0;
    }
    t->rows = PyArray_DATA(array);
    t->count = PyArray_SIZE(array);
    return 1;
}

static bool list_frames(sd_call *call, const sd_schedule *schedule, double *dt, ptrdiff_t *count)
{
    const sd_kernels *kernels = sd_begin_call(call);
    return sd_end_call(call, kernels->frame_times(&call->scenario, schedule, dt, count));
}

static PyObject *new_column(npy_intp size, int type_number)
{
    return PyArray_SimpleNew(1, &size, type_number);
}

static void *data_of(PyObject *array) { return PyArray_DATA((PyArrayObject *)array); }

PyObject *sd_frame_times(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    sd_call call;
    table schedule = {.row_size = sizeof(sd_schedule)};
    ptrdiff_t frames = 0;
    if (!PyArg_ParseTuple(arguments, "O&O&", sd_parse_call, &call, parse_table, &schedule) ||
        !list_frames(&call, schedule.rows, NULL, &frames)) {
        return NULL;
    }
    PyObject *dt = new_column(frames, NPY_DOUBLE);
    if (dt && !list_frames(&call, schedule.rows, data_of(dt), &frames)) {
        Py_CLEAR(dt);
    }
    return dt;
}

PyObject *sd_trace_run(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    sd_call call;
    table schedule = {.row_size = sizeof(sd_schedule)};
    table follower = {.row_size = sizeof(sd_follower)};
    sd_trace trace = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&O&", sd_parse_call, &call, parse_table, &schedule,
                          parse_table, &follower) ||
        !list_frames(&call, schedule.rows, NULL, &trace.frames)) {
        return NULL;
    }
    const int stored = sd_type_number(call.precision);
    const npy_intp frames = trace.frames;
    void *time = NULL, *guard = NULL;
    const struct {
        const char *name;
        void **data;
        npy_intp size;
        int type_number;
    } layout[] = {
        {"time", &time, frames + 1, NPY_DOUBLE},
        {"position", &trace.position, frames + 1, stored},
        {"velocity", &trace.velocity, frames + 1, stored},
        {"target", &trace.target, frames + 1, stored},
        {"dt", &trace.dt, frames, stored},
        {"input", &trace.input, frames, stored},
        {"distance", &trace.distance, frames, stored},
        {"gap", &trace.gap, frames, stored},
        {"guard", &guard, frames, NPY_BOOL},
    };
    PyObject *columns = PyDict_New();
    for (size_t i = 0; columns && i < sizeof layout / sizeof *layout; i++) {
        PyObject *column = new_column(layout[i].size, layout[i].type_number);
        if (column && PyDict_SetItemString(columns, layout[i].name, column) == 0) {
            *layout[i].data = data_of(column);
        } else {
            Py_CLEAR(columns);
        }
        Py_XDECREF(column);
    }
    if (!columns) {
        return NULL;
    }
    trace.time = time;
    trace.guard = guard;

    const sd_kernels *kernels = sd_begin_call(&call);
    if (!sd_end_call(&call, kernels->trace(&call.scenario, schedule.rows, follower.rows, &trace))) {
        Py_CLEAR(columns);
    }
    return columns;
}

// One past the last cell that the grid writes. A negative offset counts as a huge one.
static uint64_t cells_reached(const sd_grid *grid)
{
    uint64_t schedule = 0, follower = 0;
    for (ptrdiff_t i = 0; i < grid->schedule_count; i++) {
        schedule = Py_MAX(schedule, (uint64_t)grid->schedules[i].offset);
    }
    for (ptrdiff_t i = 0; i < grid->follower_count; i++) {
        follower = Py_MAX(follower, (uint64_t)grid->followers[i].offset);
    }
    return (schedule | follower) > INT64_MAX ? UINT64_MAX : schedule + follower + 1;
}

static bool parse_metrics(PyObject *arrays, sd_grid *grid)
{
    const uint64_t cells = cells_reached(grid);
    for (int metric = 0; metric < SD_METRIC_COUNT; metric++) {
        PyObject *item = PyTuple_GetItem(arrays, metric);
        if (item == Py_None) {
            continue;
        }
        int type_number = metric == SD_STOP_COUNT ? NPY_INT64 : NPY_DOUBLE;
        PyArrayObject *array = item ? sd_as_array(item, 1, type_number, NPY_ARRAY_CARRAY) : NULL;
        if (!array) {
            return false;
        }
        if ((uint64_t)PyArray_SIZE(array) < cells) {
            PyErr_SetString(PyExc_ValueError, "a metric's array is too small for the grid");
            return false;
        }
        grid->metrics[metric] = PyArray_DATA(array);
    }
    return true;
}

PyObject *sd_sweep(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    sd_call call;
    table schedules = {.row_size = sizeof(sd_schedule)};
    table followers = {.row_size = sizeof(sd_follower)};
    double tolerance = 0;
    PyObject *metrics = NULL, *poll = NULL;
    if (!PyArg_ParseTuple(arguments, "O&O&O&dO!O", sd_parse_call, &call, parse_table, &schedules,
                          parse_table, &followers, &tolerance, &PyTuple_Type, &metrics, &poll)) {
        return NULL;
    }
    call.poll = poll == Py_None ? NULL : poll;
    sd_grid grid = {.schedules = schedules.rows,
                    .followers = followers.rows,
                    .schedule_count = schedules.count,
                    .follower_count = followers.count,
                    .tolerance = tolerance};
    if (!parse_metrics(metrics, &grid)) {
        return NULL;
    }
    const sd_kernels *kernels = sd_begin_call(&call);
    return sd_end_call(&call, kernels->sweep(&call.scenario, &grid)) ? Py_NewRef(Py_None) : NULL;
}

PyObject *sd_follow(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    sd_call call;
    table followers = {.row_size = sizeof(sd_follower)};
    PyObject *objects[4];
    if (!PyArg_ParseTuple(arguments, "O&O&OOOO", sd_parse_call, &call, parse_table, &followers,
                          &objects[0], &objects[1], &objects[2], &objects[3])) {
        return NULL;
    }
    sd_paths paths = {.runs = followers.count, .followers = followers.rows};
    sd_array *arrays[4] = {&paths.target, &paths.dt, &paths.position, &paths.velocity};
    for (int i = 0; i < 4; i++) {
        int flags = i < 2 ? 0 : NPY_ARRAY_WRITEABLE;
        PyArrayObject *array = sd_as_array(objects[i], 2, sd_type_number(call.precision), flags);
        if (!array) {
            return NULL;
        }
        paths.frames = i == 0 ? PyArray_DIM(array, 1) : paths.frames;
        if (PyArray_DIM(array, 0) != paths.runs || PyArray_DIM(array, 1) != paths.frames) {
            return PyErr_Format(PyExc_ValueError, "the core was given paths of different shapes");
        }
        *arrays[i] =
            (sd_array){PyArray_DATA(array), PyArray_STRIDE(array, 0), PyArray_STRIDE(array, 1)};
    }
    const sd_kernels *kernels = sd_begin_call(&call);
    return sd_end_call(&call, kernels->follow(&call.scenario, &paths)) ? Py_NewRef(Py_None) : NULL;
}
