// The functions that play whole runs. Python has checked the settings; this checks the memory.
#include "binding.h"

// A structured array whose rows are one of the core's structs.
typedef struct {
    const void *rows;
    ptrdiff_t count;
} table;

static bool parse_table(PyObject *object, size_t row_size, table *t)
{
    PyArrayObject *array = sd_as_array(object, 1, NPY_VOID, NPY_ARRAY_C_CONTIGUOUS);
    if (!array) {
        return false;
    }
    if ((size_t)PyArray_ITEMSIZE(array) != row_size || PyArray_SIZE(array) == 0) {
        PyErr_SetString(PyExc_ValueError, "the core was given a table of the wrong size");
        return false;
    }
    t->rows = PyArray_DATA(array);
    t->count = PyArray_SIZE(array);
    return true;
}

static int parse_schedules(PyObject *object, void *parsed)
{
    return parse_table(object, sizeof(sd_schedule), parsed);
}

static bool parse_followers(PyObject *object, const sd_call *call, table *parsed)
{
    return parse_table(object, sd_follower_size(call->scenario.space), parsed);
}

static bool list_frames(sd_call *call, const sd_schedule *schedule, double *dt, ptrdiff_t *count)
{
    const sd_kernels *kernels = sd_begin_call(call);
    return sd_end_call(call, kernels->frame_times(&call->scenario, schedule, dt, count));
}

static PyObject *new_column(npy_intp size, int type_number)
{
    return PyArray_ZEROS(1, &size, type_number, 0);
}

static void *data_of(PyObject *array) { return PyArray_DATA((PyArrayObject *)array); }

PyObject *sd_frame_times(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    sd_call call;
    table schedule = {0};
    ptrdiff_t frames = 0;
    if (!PyArg_ParseTuple(arguments, "O&O&", sd_parse_call, &call, parse_schedules, &schedule) ||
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
    table schedule = {0};
    table follower = {0};
    PyObject *rows = NULL;
    sd_trace trace = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&O", sd_parse_call, &call, parse_schedules, &schedule,
                          &rows) ||
        !parse_followers(rows, &call, &follower) ||
        !list_frames(&call, schedule.rows, NULL, &trace.frames)) {
        return NULL;
    }
    const int stored = sd_type_number(call.precision);
    const npy_intp frames = trace.frames, components = call.scenario.space.components;
    void *time = NULL, *guard = NULL;
    const struct {
        const char *name;
        void **data;
        npy_intp size;
        int type_number;
    } layout[] = {
        {"time", &time, frames + 1, NPY_DOUBLE},
        {"position", &trace.position, (frames + 1) * components, stored},
        {"velocity", &trace.velocity, (frames + 1) * components, stored},
        {"target", &trace.target, (frames + 1) * components, stored},
        {"dt", &trace.dt, frames, stored},
        {"input", &trace.input, frames * components, stored},
        {"distance", &trace.distance, frames * components, stored},
        {"gap", &trace.gap, frames * components, stored},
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
static uint64_t cells_reached(const sd_grid *grid, sd_space space)
{
    uint64_t schedule = 0, follower = 0;
    for (ptrdiff_t i = 0; i < grid->schedule_count; i++) {
        schedule = Py_MAX(schedule, (uint64_t)grid->schedules[i].offset);
    }
    for (ptrdiff_t i = 0; i < grid->follower_count; i++) {
        follower = Py_MAX(follower, (uint64_t)sd_follower_at(grid->followers, i, space)->offset);
    }
    return (schedule | follower) > INT64_MAX ? UINT64_MAX : schedule + follower + 1;
}

static bool parse_metrics(PyObject *arrays, sd_grid *grid, sd_space space)
{
    const uint64_t cells = cells_reached(grid, space);
    for (int metric = 0; metric < SD_METRIC_COUNT; metric++) {
        PyObject *item = PyTuple_GetItem(arrays, metric);
        if (item == Py_None) {
            continue;
        }
        int type_number = sd_metric_traits(metric) & SD_COUNT ? NPY_INT64 : NPY_DOUBLE;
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

// None, or a Reference of _base/structs.py.
static bool parse_reference(PyObject *object, const sd_call *call, sd_grid *grid)
{
    bool needed = false;
    for (int metric = 0; metric < SD_METRIC_COUNT; metric++) {
        needed |= grid->metrics[metric] && (sd_metric_traits(metric) & SD_REFERENCED);
    }
    if (object == Py_None) {
        return sd_require(!needed, "a metric needs a reference");
    }
    PyObject *positions_object = NULL, *times_object = NULL;
    Py_ssize_t rows = 0;
    double dt = 0;
    int recording = 0;
    if (!sd_require(PyTuple_Check(object), "a reference is a tuple") ||
        !PyArg_ParseTuple(object, "OOndp", &positions_object, &times_object, &rows, &dt,
                          &recording)) {
        return false;
    }
    const int flags = recording ? NPY_ARRAY_CARRAY : NPY_ARRAY_CARRAY_RO;
    PyArrayObject *positions =
        sd_as_array(positions_object, 1, sd_type_number(call->precision), flags);
    PyArrayObject *times = positions ? sd_as_array(times_object, 1, NPY_DOUBLE, flags) : NULL;
    if (!times) {
        return false;
    }
    grid->reference =
        (sd_reference){PyArray_DATA(positions), PyArray_DATA(times), rows, dt, recording};
    const double row_size = (double)call->scenario.space.components * (double)grid->follower_count;
    const double size = (double)PyArray_SIZE(times) * (double)rows * row_size;
    bool fits =
        rows >= 2 && dt > 0 && size + SD_REFERENCE_PADDING <= (double)PyArray_SIZE(positions);
    for (ptrdiff_t i = 0; i < grid->schedule_count; i++) {
        fits &= (uint64_t)grid->schedules[i].reference < (uint64_t)PyArray_SIZE(times);
    }
    return sd_require(fits, "the reference is too small for the grid");
}

PyObject *sd_sweep(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    sd_call call;
    table schedules = {0};
    table followers = {0};
    double tolerance = 0;
    PyObject *rows = NULL, *metrics = NULL, *reference = NULL, *poll = NULL;
    if (!PyArg_ParseTuple(arguments, "O&O&OdO!OO", sd_parse_call, &call, parse_schedules,
                          &schedules, &rows, &tolerance, &PyTuple_Type, &metrics, &reference,
                          &poll) ||
        !parse_followers(rows, &call, &followers)) {
        return NULL;
    }
    call.poll = poll == Py_None ? NULL : poll;
    sd_grid grid = {.schedules = schedules.rows,
                    .followers = followers.rows,
                    .schedule_count = schedules.count,
                    .follower_count = followers.count,
                    .tolerance = tolerance};
    if (!parse_metrics(metrics, &grid, call.scenario.space) ||
        !parse_reference(reference, &call, &grid)) {
        return NULL;
    }
    const sd_kernels *kernels = sd_begin_call(&call);
    return sd_end_call(&call, kernels->sweep(&call.scenario, &grid)) ? Py_NewRef(Py_None) : NULL;
}

// Each array has the axes runs, frames and components.
PyObject *sd_follow(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    sd_call call;
    table followers = {0};
    PyObject *rows = NULL, *objects[4];
    if (!PyArg_ParseTuple(arguments, "O&OOOOO", sd_parse_call, &call, &rows, &objects[0],
                          &objects[1], &objects[2], &objects[3]) ||
        !parse_followers(rows, &call, &followers)) {
        return NULL;
    }
    sd_paths paths = {.runs = followers.count, .followers = followers.rows};
    sd_array *arrays[4] = {&paths.target, &paths.dt, &paths.position, &paths.velocity};
    const sd_space space = call.scenario.space;
    const ptrdiff_t components[4] = {space.components, 1, space.components,
                                     sd_velocity_components(space)};
    for (int i = 0; i < 4; i++) {
        int flags = i < 2 ? 0 : NPY_ARRAY_WRITEABLE;
        PyArrayObject *array = sd_as_array(objects[i], 3, sd_type_number(call.precision), flags);
        if (!array) {
            return NULL;
        }
        paths.frames = i == 0 ? PyArray_DIM(array, 1) : paths.frames;
        if (PyArray_DIM(array, 0) != paths.runs || PyArray_DIM(array, 1) != paths.frames ||
            PyArray_DIM(array, 2) != components[i]) {
            return PyErr_Format(PyExc_ValueError, "the core was given paths of different shapes");
        }
        *arrays[i] = (sd_array){PyArray_DATA(array), PyArray_STRIDE(array, 0),
                                PyArray_STRIDE(array, 1), PyArray_STRIDE(array, 2)};
    }
    const sd_kernels *kernels = sd_begin_call(&call);
    return sd_end_call(&call, kernels->follow(&call.scenario, &paths)) ? Py_NewRef(Py_None) : NULL;
}
