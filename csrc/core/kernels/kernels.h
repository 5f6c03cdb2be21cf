// All the kernels, over whichever wide operations and precision the file in builds/ has chosen.
#include "follow.h"
#include "steps.h"
#include "sweep.h"
#include "trace.h"
#include "vectors.h"

const sd_kernels KERNELS = {
    .step = step_scalars,
    .step_vectors = step_vectors,
    .follow = follow,
    .trace = trace_run,
    .sweep = sweep,
    .frame_times = frame_times,
};

#ifdef END_OF_TARGET
END_OF_TARGET
#endif
