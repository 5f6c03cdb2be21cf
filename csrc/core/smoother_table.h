// The one table of smoothers. Each row names functions defined in kernels/.
#ifndef SD_SMOOTHER_TABLE_H
#define SD_SMOOTHER_TABLE_H

enum {
    SD_LIMIT = 1,    // it has a maximum speed
    SD_PREVIOUS = 2, // it needs the previous target
    SD_VECTORS = 4   // it has a vector form
};

// clang-format off
#define SD_SMOOTHERS(ROW)                                                                          \
    /*  step                prepare              vector form          traits */                    \
    ROW(book,               prepare_gems,        NULL,                0)                           \
    ROW(gems,               prepare_gems,        NULL,                SD_LIMIT)                    \
    ROW(unity,              prepare_unity,       unity_vectors,       SD_LIMIT | SD_VECTORS)       \
    ROW(unity_6_3,          prepare_unity,       unity_vectors,       SD_LIMIT | SD_VECTORS)       \
    ROW(zero_check,         prepare_gems,        NULL,                SD_LIMIT)                    \
    ROW(moving_target_snap, prepare_gems,        NULL,                SD_LIMIT | SD_PREVIOUS)      \
    ROW(moving_target,      prepare_unity,       NULL,                SD_LIMIT | SD_PREVIOUS)      \
    ROW(moving_target_gems, prepare_gems,        NULL,                SD_LIMIT | SD_PREVIOUS)      \
    ROW(lerp,               prepare_lerp,        lerp_vectors,        SD_VECTORS)                  \
    ROW(exponential,        prepare_exponential, exponential_vectors, SD_VECTORS)                  \
    ROW(exact,              prepare_exact,       exact_vectors,       SD_LIMIT | SD_PREVIOUS |     \
                                                                      SD_VECTORS)
// clang-format on

#define SD_ENUMERATOR(step, prepare, vector_form, traits) SD_SMOOTHER_##step,
typedef enum { SD_SMOOTHERS(SD_ENUMERATOR) SD_SMOOTHER_COUNT } sd_smoother;

#endif
