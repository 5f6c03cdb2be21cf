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

static void run_steps(char **data, const npy_intp *sizes, const npy_intp *strides, void *context)
{
    const recipe *r = context;
    const int inputs = input_count(r->form);
    sd_steps steps = {.smoother = r->smoother, .angle = r->form == ANGLE, .count = sizes[0]};
    for (int i = 0; i < inputs; i++) {
        steps.arguments[i] = (sd_array){data[i], strides[i], 0};
    }
    steps.position = (sd_array){data[inputs], strides[inputs], 0};
    steps.velocity = (sd_array){data[inputs + 1], strides[inputs + 1], 0};

    sd_status status = SD_DONE;
    sd_math_state before = sd_enter_strict_math();
    if (r->form == VECTOR) {
        const npy_intp *inner = strides + inputs + 2; // in the order of the signature
        steps.components = sizes[1];
        steps.arguments[SD_CURRENT].inner_stride = inner[0];
        steps.arguments[SD_TARGET].inner_stride = inner[1];
        steps.arguments[SD_VELOCITY].inner_stride = inner[2];
        steps.arguments[SD_PREVIOUS_TARGET].inner_stride = inner[3];
        steps.position.inner_stride = inner[4];
        steps.velocity.inner_stride = inner[5];
        status = sd_kernels_for(r->precision)->step_vectors(&steps);
    } else {
        sd_kernels_for(r->precision)->step(&steps);
    }
    sd_leave_strict_math(before);

    if (status == SD_OUT_OF_MEMORY) { // NumPy looks for an exception after the loop
        PyGILState_STATE gil = PyGILState_Ensure();
        PyErr_NoMemory();
        PyGILState_Release(gil);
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
