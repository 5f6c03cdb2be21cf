// The user's own smoother: a step that calls the host, a lane at a time.
#pragma once

#include "step.h"

INLINE prepared prepare_custom(wide T, wide S, wide dt)
{
    return (prepared){.T = T, .S = S, .dt = dt};
}

// The arguments of a vector of steps, where they can be read a lane at a time.
typedef struct {
    real x[WIDTH], v[WIDTH], g[WIDTH], p[WIDTH], T[WIDTH], S[WIDTH], dt[WIDTH];
} unpacked;

static void call_host(call_site site, unpacked *l)
{
    for (int i = 0; i < WIDTH; i++) {
        if (site.frame < site.length[i] && !site.absent[i]) {
            sd_custom_step step = {site.frame, l->x[i], l->v[i], l->g[i],
                                   l->p[i],    l->T[i], l->S[i], l->dt[i]};
            site.host->step(site.host->context, &step);
            l->x[i] = (stored)step.position;
            l->v[i] = (stored)step.velocity;
        }
    }
}

INLINE outcome custom(const prepared *c, situation s)
{
    unpacked l;
    save(l.x, s.x);
    save(l.v, s.v);
    save(l.g, s.g);
    save(l.p, s.p);
    save(l.T, c->T);
    save(l.S, c->S);
    save(l.dt, c->dt);
    call_host(c->site, &l);
    return (outcome){load(l.x), load(l.v), never()};
}
