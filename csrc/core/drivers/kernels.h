// All the kernels, over whichever wide operations and precision the file in builds/ has chosen.
#include "follow.h"
#include "steps.h"
#include "sweep.h"
#include "trace.h"
#include "vectors.h"

static sd_status step_arrays(const sd_steps *steps)
{
    return sd_is_scalar(steps->space) ? step_scalars(steps) : step_vectors(steps);
}

const sd_kernels KERNELS = {
    .step = step_arrays,
    .follow = follow,
    .trace = trace_run,
    .sweep = sweep,
    .frame_times = frame_times,
};

#ifdef END_OF_TARGET
END_OF_TARGET
#endif
