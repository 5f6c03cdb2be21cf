// Single steps as NumPy ufuncs: one for each smoother, precision and kind of space.
#include "binding.h"

// NumPy keeps pointers into a recipe for as long as the ufunc lives.
typedef struct {
    sd_smoother smoother;
    sd_precision precision;
    sd_space_kind kind;
    int input_count;
    sd_argument inputs[SD_ARGUMENT_COUNT];
    PyUFuncGenericFunction loop;
    void *itself;
    char types[SD_ARGUMENT_COUNT + 2];
} recipe;

static recipe recipes[SD_SMOOTHER_COUNT][SD_PRECISION_COUNT][SD_SPACE_KIND_COUNT];

// ---- Ctrl-C ----

#ifdef _MSC_VER
#define PER_THREAD __declspec(thread)
#else
#define PER_THREAD _Thread_local
#endif

// NumPy may call a loop many times for one array, and looks for an exception only at the end.
static PER_THREAD struct {
    sd_pacer pacer;
    bool stopped;
} this_thread;

static void look_for_exception(sd_status status)
{
    PyGILState_STATE gil = PyGILState_Ensure();
    if (status == SD_OUT_OF_MEMORY) {
        PyErr_NoMemory();
    }
    this_thread.stopped = PyErr_Occurred() || PyErr_CheckSignals() < 0;
    PyGILState_Release(gil);
}

static bool keep_going(void *context, int64_t work)
{
    sd_math_state *callers_math = context;
    if (!this_thread.stopped && sd_poll_due(&this_thread.pacer, work)) {
        sd_leave_strict_math(*callers_math);
        look_for_exception(SD_DONE);
        *callers_math = sd_enter_strict_math();
    }
    return !this_thread.stopped;
}

// ---- Steps ----

static bool has_components(sd_argument argument)
{
    return argument == SD_CURRENT || argument == SD_TARGET || argument == SD_VELOCITY ||
           argument == SD_PREVIOUS_TARGET;
}

static sd_steps describe(const recipe *r, char **data, const npy_intp *sizes,
                         const npy_intp *strides)
{
    sd_steps steps = {.smoother = r->smoother, .space = {r->kind, 1}, .count = sizes[0]};
    const bool vectors = !sd_is_scalar(steps.space);
    const int inputs = r->input_count;
    const npy_intp *component_strides = strides + inputs + 2; // in the order of the signature
    for (int i = 0; i < inputs + 2; i++) {
        sd_array *array = i < inputs    ? &steps.arguments[r->inputs[i]]
                          : i == inputs ? &steps.position
                                        : &steps.velocity;
        *array = (sd_array){.data = data[i], .stride = strides[i]};
        if (vectors && (i >= inputs || has_components(r->inputs[i]))) {
            array->component_stride = *component_strides++;
        }
    }
    steps.space.components = vectors ? sizes[1] : 1;
    return steps;
}

static void run_steps(char **data, const npy_intp *sizes, const npy_intp *strides, void *context)
{
    if (this_thread.stopped) { // by this call, or by an earlier one?
        look_for_exception(SD_DONE);
    }
    if (this_thread.stopped) {
        return;
    }
    const recipe *r = context;
    sd_steps steps = describe(r, data, sizes, strides);
    sd_math_state callers_math = sd_enter_strict_math();
    steps.host = (sd_host){.context = &callers_math, .keep_going = keep_going};
    const sd_status status = sd_kernels_for(r->precision)->step(&steps);
    sd_leave_strict_math(callers_math);
    if (status == SD_OUT_OF_MEMORY) {
        look_for_exception(status);
    }
}

static bool is_damped(sd_smoother smoother) { return sd_smoother_traits(smoother) & SD_DAMPED; }

static void write_recipe(sd_smoother smoother, sd_precision precision, sd_space_kind kind)
{
    recipe *r = &recipes[smoother][precision][kind];
    *r = (recipe){smoother, precision, kind, .loop = run_steps, .itself = r};
    for (int argument = 0; argument < SD_ARGUMENT_COUNT; argument++) {
        if ((argument != SD_PERIOD || kind == SD_ANGLE) &&
            (argument != SD_DAMPING_RATIO || is_damped(smoother))) {
            r->inputs[r->input_count++] = argument;
        }
    }
    memset(r->types, sd_type_number(precision), sizeof r->types);
}

void sd_write_recipes(void)
{
    for (int smoother = 0; smoother < SD_SMOOTHER_COUNT; smoother++) {
        for (int precision = 0; precision < SD_PRECISION_COUNT; precision++) {
            for (int kind = 0; kind < SD_SPACE_KIND_COUNT; kind++) {
                write_recipe(smoother, precision, kind);
            }
        }
    }
}

PyObject *sd_make_ufunc(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    static const struct {
        const char *name, *signature[2]; // without a damping ratio, and with one
    } forms[SD_SPACE_KIND_COUNT] = {
        [SD_LINE] = {"smooth_damp", {NULL, NULL}},
        [SD_ANGLE] = {"smooth_damp_angle", {NULL, NULL}},
        [SD_VECTOR] = {"smooth_damp_vector",
                       {"(n),(n),(n),(),(),(),(n)->(n),(n)",
                        "(n),(n),(n),(),(),(),(n),()->(n),(n)"}},
        [SD_ROTATION] = {"smooth_damp_rotation",
                         {"(4),(4),(3),(),(),(),(4)->(4),(3)",
                          "(4),(4),(3),(),(),(),(4),()->(4),(3)"}},
    };

    int smoother = 0, precision = 0, kind = 0;
    if (!PyArg_ParseTuple(arguments, "iii", &smoother, &precision, &kind) ||
        !sd_check_index("precision", precision, SD_PRECISION_COUNT) ||
        !sd_check_smoother(smoother, kind)) {
        return NULL;
    }
    recipe *r = &recipes[smoother][precision][kind];
    return PyUFunc_FromFuncAndDataAndSignature(&r->loop, &r->itself, r->types, 1, r->input_count, 2,
                                               PyUFunc_None, forms[kind].name, NULL, 0,
                                               forms[kind].signature[is_damped(smoother)]);
}
