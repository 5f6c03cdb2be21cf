// The user's own smoother: a step that calls the host, a lane at a time.
#pragma once

#include "step.h"

INLINE prepared prepare_custom(wide T, wide S, wide dt)
{
    return (prepared){.T = T, .S = S, .dt = dt};
}

static outcome custom(const prepared *c, situation s)
{
    real x[WIDTH], v[WIDTH], g[WIDTH], p[WIDTH], T[WIDTH], S[WIDTH], dt[WIDTH];
    save(x, s.x);
    save(v, s.v);
    save(g, s.g);
    save(p, s.p);
    save(T, c->T);
    save(S, c->S);
    save(dt, c->dt);
    const call_site *site = &c->site;
    for (int i = 0; i < WIDTH; i++) {
        if (site->frame < site->length[i] && !site->absent[i]) {
            sd_custom_step step = {site->frame, x[i], v[i], g[i], p[i], T[i], S[i], dt[i]};
            site->host->step(site->host->context, &step);
            x[i] = (stored)step.position;
            v[i] = (stored)step.velocity;
        }
    }
    return (outcome){load(x), load(v), never()};
}
