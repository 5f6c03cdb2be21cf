// The bridge between Python and the core: arguments, ufunc loops and the GIL. No arithmetic.
#ifndef SD_BINDING_H
#define SD_BINDING_H

#include <Python.h>

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#define NPY_TARGET_VERSION NPY_2_0_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL sd_numpy_array_api
#define PY_UFUNC_UNIQUE_SYMBOL sd_numpy_ufunc_api
#ifndef SD_IMPORTS_NUMPY
#define NO_IMPORT_ARRAY
#define NO_IMPORT_UFUNC
#endif
#include <numpy/arrayobject.h>
#include <numpy/ufuncobject.h>

#include <string.h>
#include <time.h>

#include "../core/smoothdamp.h"
#include "../core/strict_math.h"

// ---- module.c ----

const sd_kernels *sd_kernels_for(sd_precision precision);

// False, with an exception set, unless 0 <= value < count.
bool sd_check_index(const char *name, int value, int count);

static inline int sd_type_number(sd_precision precision)
{
    return precision == SD_FLOAT64 ? NPY_DOUBLE : NPY_FLOAT;
}

// ---- ufuncs.c ----

PyObject *sd_make_ufunc(PyObject *module, PyObject *arguments);

// ---- call.c ----

// Decides when long work should take the GIL and look for Ctrl-C.
typedef struct {
    int64_t steps_unchecked;
    clock_t last_poll;
} sd_pacer;

bool sd_poll_due(sd_pacer *pacer, int64_t steps);

typedef void sd_compiled_smoother(double *position, double *velocity, double target,
                                  double previous_target, double smooth_time, double max_speed,
                                  double dt);

// A long call into the core, made without the GIL unless its smoother is written in Python.
typedef struct {
    sd_scenario scenario;
    sd_precision precision;
    PyObject *sample; // borrowed from the caller's arguments, as is all that `scenario` points to
    PyObject *poll, *python_smoother;
    sd_compiled_smoother *compiled_smoother;
    bool smoother_failed;
    PyThreadState *thread;
    sd_math_state math;
    sd_pacer pacer;
} sd_call;

// A converter for PyArg_ParseTuple, from a smoothdamp._scenario.Scenario to an sd_call.
int sd_parse_call(PyObject *scenario, void *call);

const sd_kernels *sd_begin_call(sd_call *call);

// False if the call failed, with an exception set.
bool sd_end_call(sd_call *call, sd_status status);

// The array, if it has these dimensions and this native, aligned type; else NULL and an exception.
PyArrayObject *sd_as_array(PyObject *object, int dimensions, int type_number, int flags);

// ---- runs.c ----

PyObject *sd_frame_times(PyObject *module, PyObject *arguments);
PyObject *sd_trace_run(PyObject *module, PyObject *arguments);
PyObject *sd_sweep(PyObject *module, PyObject *arguments);
PyObject *sd_follow(PyObject *module, PyObject *arguments);

#endif
