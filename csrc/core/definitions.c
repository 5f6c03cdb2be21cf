// metrics/definitions.h on single doubles.
#define BUILD_FLOAT64
#include "wide/portable.h"

#include "metrics/definitions.h"

double sd_overshoot(const double arguments[3])
{
    const double x = arguments[0], g = arguments[1], y = arguments[2];
    return either_nan(x + g, y) ? NAN : overshoot_above(x, g, y) - overshoot_below(x, g, y);
}

double sd_kink(const double arguments[4])
{
    return kink(arguments[0], arguments[1], arguments[2], arguments[3]);
}

double sd_zigzag(const double arguments[2])
{
    const double before = arguments[0], after = arguments[1];
    const double size = zigzag(opposite_signs(before, after), magnitude(before), magnitude(after));
    return either_nan(before, after) ? NAN : size;
}
