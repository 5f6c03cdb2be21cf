// A long call into the core: its scenario, the GIL, Ctrl-C, and calls back into Python.
#include "binding.h"

PyArrayObject *sd_as_array(PyObject *object, int dimensions, int type_number, int flags)
{
    PyArrayObject *array = (PyArrayObject *)object;
    if (PyArray_Check(object) && PyArray_NDIM(array) == dimensions &&
        PyArray_EquivTypenums(PyArray_TYPE(array), type_number) && PyArray_ISNOTSWAPPED(array) &&
        PyArray_CHKFLAGS(array, flags | NPY_ARRAY_ALIGNED)) {
        return array;
    }
    PyErr_SetString(PyExc_TypeError, "the core was given an array of the wrong type or layout");
    return NULL;
}

static void leave_python(sd_call *call)
{
    call->thread = call->python_smoother ? NULL : PyEval_SaveThread();
    call->math = sd_enter_strict_math();
}

static void return_to_python(sd_call *call)
{
    sd_leave_strict_math(call->math);
    if (call->thread) {
        PyEval_RestoreThread(call->thread);
    }
}

// Taking the GIL can mean a wait of milliseconds, and even reading the clock is not free.
bool sd_poll_due(sd_pacer *pacer, int64_t steps)
{
    pacer->steps_unchecked += steps;
    if (pacer->steps_unchecked < (1 << 17)) {
        return false;
    }
    pacer->steps_unchecked = 0;
    clock_t now = clock();
    if (now >= pacer->last_poll && now - pacer->last_poll < CLOCKS_PER_SEC / 20) {
        return false;
    }
    pacer->last_poll = now;
    return true;
}

static bool keep_going(void *context, int64_t frames)
{
    sd_call *call = context;
    if (call->smoother_failed || !sd_poll_due(&call->pacer, frames)) {
        return !call->smoother_failed;
    }
    return_to_python(call);
    bool going = PyErr_CheckSignals() == 0;
    if (going && call->poll) {
        PyObject *result = PyObject_CallNoArgs(call->poll);
        going = result != NULL;
        Py_XDECREF(result);
    }
    leave_python(call);
    return going;
}

static bool parse_series(PyObject *object, sd_series *series)
{
    PyArrayObject *array = sd_as_array(object, 1, NPY_DOUBLE, NPY_ARRAY_C_CONTIGUOUS);
    if (array) {
        *series = (sd_series){PyArray_DATA(array), PyArray_SIZE(array)};
    }
    return array != NULL;
}

static bool require(bool condition, const char *otherwise)
{
    if (!condition) {
        PyErr_SetString(PyExc_ValueError, otherwise);
    }
    return condition;
}

static bool sample(void *context, const double *times, double *values, int count)
{
    sd_call *call = context;
    return_to_python(call);
    // A copy, since the user's function may keep its argument.
    npy_intp size = count;
    PyObject *asked = PyArray_SimpleNew(1, &size, NPY_DOUBLE), *answer = NULL;
    if (asked) {
        memcpy(PyArray_DATA((PyArrayObject *)asked), times, count * sizeof *times);
        answer = PyObject_CallFunctionObjArgs(call->sample, asked, NULL);
    }
    sd_series series;
    bool answered = answer && parse_series(answer, &series) &&
                    require(series.count == count, "a signal needs a value for each time");
    if (answered) {
        memcpy(values, series.data, count * sizeof *values);
    }
    Py_XDECREF(asked);
    Py_XDECREF(answer);
    leave_python(call);
    return answered;
}

static void step_compiled(void *context, sd_custom_step *s)
{
    const sd_call *call = context;
    call->compiled_smoother(&s->position, &s->velocity, s->target, s->previous_target,
                            s->smooth_time, s->max_speed, s->dt);
}

// A NumPy scalar of the type that the precision operates in.
static PyObject *operand(double value, sd_precision precision)
{
    float narrow = (float)value;
    PyArray_Descr *type = PyArray_DescrFromType(precision == SD_FLOAT32 ? NPY_FLOAT : NPY_DOUBLE);
    PyObject *scalar =
        PyArray_Scalar(precision == SD_FLOAT32 ? (void *)&narrow : &value, type, NULL);
    Py_DECREF(type);
    return scalar;
}

static void step_python(void *context, sd_custom_step *s)
{
    sd_call *call = context;
    if (call->smoother_failed) {
        return;
    }
    const sd_precision as = call->precision;
    PyObject *result = PyObject_CallFunction(
        call->python_smoother, "LNNNNNNN", (long long)s->frame, operand(s->position, as),
        operand(s->target, as), operand(s->velocity, as), operand(s->smooth_time, as),
        operand(s->max_speed, as), operand(s->dt, as), operand(s->previous_target, as));
    call->smoother_failed = !result || !PyArg_ParseTuple(result, "dd", &s->position, &s->velocity);
    Py_XDECREF(result);
}

// None, a Python function, or the address of a compiled one.
static bool parse_custom_smoother(PyObject *smoother, sd_call *call)
{
    if (PyLong_Check(smoother)) {
        void *address = PyLong_AsVoidPtr(smoother);
        memcpy((void *)&call->compiled_smoother, (const void *)&address, sizeof address);
        call->scenario.host.step = step_compiled;
        return require(address != NULL, "a compiled smoother needs an address");
    }
    if (smoother != Py_None) {
        call->python_smoother = smoother;
        call->scenario.host.step = step_python;
    }
    return true;
}

int sd_parse_call(PyObject *scenario, void *call)
{
    int smoother = 0, precision = 0, targeting = 0, angle = 0, timing = 0, signal = 0;
    PyObject *recorded_dt = NULL, *sample_times = NULL, *sample_values = NULL, *function = NULL;
    PyObject *custom = NULL;
    if (!require(PyTuple_Check(scenario), "a scenario is a tuple") ||
        !PyArg_ParseTuple(scenario, "iiipiiOOOOO", &smoother, &precision, &targeting, &angle,
                          &timing, &signal, &recorded_dt, &sample_times, &sample_values, &function,
                          &custom)) {
        return 0;
    }
    sd_call *parsed = call;
    sd_scenario *s = &parsed->scenario;
    *parsed = (sd_call){.precision = precision, .sample = function};
    *s = (sd_scenario){.smoother = smoother,
                       .targeting = targeting,
                       .angle = angle,
                       .timing = timing,
                       .signal = signal,
                       .host = {.context = parsed, .keep_going = keep_going, .sample = sample}};

    return sd_check_index("smoother", smoother, SD_SMOOTHER_COUNT) &&
           sd_check_index("precision", precision, SD_PRECISION_COUNT) &&
           sd_check_index("targeting", targeting, SD_GIVEN + 1) &&
           sd_check_index("timing", timing, SD_RECORDED + 1) &&
           sd_check_index("signal", signal, SD_FUNCTION + 1) &&
           parse_custom_smoother(custom, parsed) && parse_series(recorded_dt, &s->recorded_dt) &&
           parse_series(sample_times, &s->sample_times) &&
           parse_series(sample_values, &s->sample_values) &&
           require(timing != SD_RECORDED || s->recorded_dt.count > 0, "a recording needs frames") &&
           require(signal != SD_SAMPLES || s->sample_times.count > 0, "samples need times") &&
           require(s->sample_values.count == s->sample_times.count, "each time needs a value");
}

const sd_kernels *sd_begin_call(sd_call *call)
{
    const sd_kernels *kernels = sd_kernels_for(call->precision);
    call->pacer.last_poll = clock();
    leave_python(call);
    return kernels;
}

bool sd_end_call(sd_call *call, sd_status status)
{
    return_to_python(call);
    if (status == SD_OUT_OF_MEMORY) {
        PyErr_NoMemory();
    }
    return status == SD_DONE && !call->smoother_failed;
}
