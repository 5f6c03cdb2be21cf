// The three hosts of the core's hook for a user's step: a compiled function, a Python function of
// one step, and a Python function of a whole batch.
#include "binding.h"

// Nothing is known of how long a compiled step takes, so the clock is read every few of them.
enum { WORK_OF_A_COMPILED_STEP = 1 << 13 };

static double *value_in(sd_user_step *step, sd_user_value value, sd_space space)
{
    return step->values + (value * space.components);
}

static ptrdiff_t components_of(sd_user_value value, sd_space space)
{
    return value == SD_USER_VELOCITY ? sd_velocity_components(space) : space.components;
}

typedef bool single_step(sd_call *call, sd_user_step *step);

static bool step_in_turn(sd_call *call, sd_user_step *batch, ptrdiff_t count, single_step *take)
{
    const sd_space space = call->scenario.space;
    const sd_user_step *before = batch;
    for (ptrdiff_t i = 0; i < count; i++) {
        sd_user_step *step = (sd_user_step *)((char *)batch + (i * sd_user_step_size(space)));
        for (ptrdiff_t c = 0; step->continues && c < SD_USER_TARGET * space.components; c++) {
            const double value = before->values[c];
            step->values[c] = call->precision == SD_FLOAT64 ? value : (float)value;
        }
        if (!take(call, step)) {
            return false;
        }
        before = step;
    }
    return true;
}

// ---- Compiled ----

static bool take_compiled_step(sd_call *call, sd_user_step *step)
{
    double *values = step->values;
    call->compiled_step(&values[SD_USER_POSITION], &values[SD_USER_VELOCITY],
                        values[SD_USER_TARGET], values[SD_USER_PREVIOUS_TARGET], step->smooth_time,
                        step->max_speed, step->dt);
    step->has_velocity = true;
    return sd_keep_going(call, WORK_OF_A_COMPILED_STEP);
}

static bool step_compiled(void *call, sd_user_step *batch, ptrdiff_t count)
{
    return step_in_turn(call, batch, count, take_compiled_step);
}

// ---- Python, a step at a time. The GIL is held throughout the call ----

// A NumPy scalar of the type that the precision operates in.
static PyObject *number_for_python(const sd_call *call, double value)
{
    const bool narrow = call->precision == SD_FLOAT32;
    float as_float = (float)value;
    PyArray_Descr *type = PyArray_DescrFromType(narrow ? NPY_FLOAT : NPY_DOUBLE);
    PyObject *scalar = PyArray_Scalar(narrow ? (void *)&as_float : &value, type, NULL);
    Py_DECREF(type);
    return scalar;
}

// Likewise, or a new array of them for a vector.
static PyObject *value_for_python(const sd_call *call, sd_user_step *step, sd_user_value value)
{
    const sd_space space = call->scenario.space;
    const double *from = value_in(step, value, space);
    if (sd_is_scalar(space)) {
        return number_for_python(call, *from);
    }
    const bool narrow = call->precision == SD_FLOAT32;
    const npy_intp size = components_of(value, space);
    PyObject *array = PyArray_SimpleNew(1, &size, narrow ? NPY_FLOAT : NPY_DOUBLE);
    for (npy_intp c = 0; array && c < size; c++) {
        void *to = PyArray_GETPTR1((PyArrayObject *)array, c);
        if (narrow) {
            *(float *)to = (float)from[c];
        } else {
            *(double *)to = from[c];
        }
    }
    return array;
}

static bool value_from_python(PyObject *object, sd_user_step *step, sd_user_value value,
                              sd_space space)
{
    double *to = value_in(step, value, space);
    if (sd_is_scalar(space)) {
        *to = PyFloat_AsDouble(object);
        return !PyErr_Occurred();
    }
    return sd_copy_doubles(object, to, components_of(value, space));
}

static bool take_python_step(sd_call *call, sd_user_step *step)
{
    const sd_space space = call->scenario.space;
    PyObject *result = PyObject_CallFunction(
        call->python_step, "LLNNNNNNN", (long long)step->run, (long long)step->frame,
        value_for_python(call, step, SD_USER_POSITION),
        value_for_python(call, step, SD_USER_TARGET),
        value_for_python(call, step, SD_USER_VELOCITY), number_for_python(call, step->smooth_time),
        number_for_python(call, step->max_speed), number_for_python(call, step->dt),
        value_for_python(call, step, SD_USER_PREVIOUS_TARGET));
    PyObject *position = NULL, *velocity = NULL;
    bool taken = result && PyArg_ParseTuple(result, "OO", &position, &velocity) &&
                 value_from_python(position, step, SD_USER_POSITION, space);
    step->has_velocity = velocity != Py_None;
    if (taken && step->has_velocity) {
        taken = value_from_python(velocity, step, SD_USER_VELOCITY, space);
    }
    Py_XDECREF(result);
    return taken;
}

static bool step_python(void *call, sd_user_step *batch, ptrdiff_t count)
{
    return step_in_turn(call, batch, count, take_python_step);
}

// ---- Python, a batch at a time, as for a child process ----

static bool step_batch(void *context, sd_user_step *batch, ptrdiff_t count)
{
    sd_call *call = context;
    sd_return_to_python(call);
    // A copy, since Python may keep it.
    const Py_ssize_t size = count * (Py_ssize_t)sd_user_step_size(call->scenario.space);
    PyObject *bytes = PyByteArray_FromStringAndSize((const char *)batch, size);
    PyObject *result = bytes ? PyObject_CallFunctionObjArgs(call->batch_step, bytes, NULL) : NULL;
    const bool taken = result && sd_require(PyByteArray_Size(bytes) == size, "a batch was resized");
    if (taken) {
        memcpy(batch, PyByteArray_AsString(bytes), size);
    }
    Py_XDECREF(bytes);
    Py_XDECREF(result);
    sd_leave_python(call);
    return taken;
}

bool sd_choose_user_step(sd_call *call, PyObject *compiled, PyObject *python, PyObject *batch)
{
    sd_host *host = &call->scenario.host;
    if (python != Py_None) {
        call->python_step = python;
        host->step = step_python;
    } else if (batch != Py_None) {
        call->batch_step = batch;
        host->step = step_batch;
    } else if (compiled != Py_None) {
        void *address = PyLong_AsVoidPtr(compiled);
        memcpy((void *)&call->compiled_step, (const void *)&address, sizeof address);
        host->step = step_compiled;
        return sd_require(address != NULL, "a compiled smoother needs an address") &&
               sd_require(sd_is_scalar(call->scenario.space), "a compiled smoother takes scalars");
    }
    return true;
}
