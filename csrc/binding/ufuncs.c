// Single steps as NumPy ufuncs: one for each smoother, precision and form.
#include "binding.h"

typedef enum { SCALAR, ANGLE, VECTOR, FORM_COUNT } form;

// NumPy keeps pointers into a recipe for as long as the ufunc lives.
typedef struct {
    sd_smoother smoother;
    sd_precision precision;
    form form;
    PyUFuncGenericFunction loop;
    void *itself;
    char types[SD_ARGUMENT_COUNT + 2];
} recipe;

static int input_count(form shape) { return shape == ANGLE ? SD_PERIOD + 1 : SD_PERIOD; }

#ifdef _MSC_VER
#define PER_THREAD __declspec(thread)
#else
#define PER_THREAD _Thread_local
#endif

// NumPy may call a loop many times for one array, and looks for an exception only at the end.
static bool should_stop(sd_status status, int64_t steps)
{
    static PER_THREAD sd_pacer pacer;
    static PER_THREAD bool stopped;
    if (stopped || status != SD_DONE || sd_poll_due(&pacer, steps)) {
        PyGILState_STATE gil = PyGILState_Ensure();
        if (status == SD_OUT_OF_MEMORY) {
            PyErr_NoMemory();
        }
        stopped = PyErr_Occurred() || PyErr_CheckSignals() < 0;
        PyGILState_Release(gil);
    }
    return stopped;
}

static sd_steps describe(const recipe *r, char **data, const npy_intp *sizes,
                         const npy_intp *strides, npy_intp first)
{
    const int inputs = input_count(r->form);
    sd_steps steps = {.smoother = r->smoother, .angle = r->form == ANGLE, .components = 1};
    for (int i = 0; i < inputs + 2; i++) {
        sd_array *array = i < inputs    ? &steps.arguments[i]
                          : i == inputs ? &steps.position
                                        : &steps.velocity;
        *array = (sd_array){data[i] + (first * strides[i]), strides[i], 0};
    }
    if (r->form == VECTOR) {
        const npy_intp *inner = strides + inputs + 2; // in the order of the signature
        steps.components = sizes[1];
        steps.arguments[SD_CURRENT].inner_stride = inner[0];
        steps.arguments[SD_TARGET].inner_stride = inner[1];
        steps.arguments[SD_VELOCITY].inner_stride = inner[2];
        steps.arguments[SD_PREVIOUS_TARGET].inner_stride = inner[3];
        steps.position.inner_stride = inner[4];
        steps.velocity.inner_stride = inner[5];
    }
    steps.count = Py_MIN(sizes[0] - first, 1 << 17);
    return steps;
}

static void run_steps(char **data, const npy_intp *sizes, const npy_intp *strides, void *context)
{
    const recipe *r = context;
    const sd_kernels *kernels = sd_kernels_for(r->precision);
    sd_steps steps = {.count = 0};
    sd_status status = SD_DONE;
    for (npy_intp first = 0;
         !should_stop(status, steps.count * steps.components) && first < sizes[0];
         first += steps.count) {
        steps = describe(r, data, sizes, strides, first);
        sd_math_state before = sd_enter_strict_math();
        if (r->form == VECTOR) {
            status = kernels->step_vectors(&steps);
        } else {
            kernels->step(&steps);
        }
        sd_leave_strict_math(before);
    }
}

PyObject *sd_make_ufunc(PyObject *Py_UNUSED(module), PyObject *arguments)
{
#define HAS_VECTORS(step, prepare, vector_form, traits) ((traits) & SD_VECTORS) != 0,
    static const bool has_vectors[] = {SD_SMOOTHERS(HAS_VECTORS)};
    static const char *const names[] = {"smooth_damp", "smooth_damp_angle", "smooth_damp_vector"};
    static recipe recipes[SD_SMOOTHER_COUNT][SD_PRECISION_COUNT][FORM_COUNT];

    int smoother = 0, precision = 0, shape = 0;
    if (!PyArg_ParseTuple(arguments, "iii", &smoother, &precision, &shape) ||
        !sd_check_index("smoother", smoother, SD_SMOOTHER_COUNT) ||
        !sd_check_index("precision", precision, SD_PRECISION_COUNT) ||
        !sd_check_index("form", shape, has_vectors[smoother] ? FORM_COUNT : VECTOR)) {
        return NULL;
    }
    recipe *r = &recipes[smoother][precision][shape];
    if (!r->loop) {
        *r = (recipe){smoother, precision, shape, run_steps, r, {0}};
        memset(r->types, sd_type_number(precision), sizeof r->types);
    }
    const char *signature = shape == VECTOR ? "(n),(n),(n),(),(),(),(n)->(n),(n)" : NULL;
    return PyUFunc_FromFuncAndDataAndSignature(&r->loop, &r->itself, r->types, 1,
                                               input_count(shape), 2, PyUFunc_None, names[shape],
                                               NULL, 0, signature);
}
