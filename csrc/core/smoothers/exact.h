// `exact` solves x'' = w^2 clamp(g(t) - x, -m, m) - 2 w x' over the frame, as the target runs in a
// straight line from p to g.
//
// There is a closed form while the gap stays within m (a free spring), and another while it stays
// beyond m in one direction (a steady pull). A frame that fits neither is cut into pieces that do.
// A scalar is a vector of one component.
#pragma once

#include "exact_forms.h"

// ---- Frames that fit neither ----

enum { WORK_OF_A_PIECE = 256 }; // in plain steps

// A piece of a frame, measured from the end that it stays nearer to, so that the gap keeps its
// digits.
INLINE situation next_piece(const exact_constants *c, situation last, wide shift)
{
    wide gap = sub(last.p, last.x), reach = add(gap, shift);
    return (situation){.x = choose(c->spring.short_frame, splat(0), negate(reach)),
                       .v = last.v,
                       .g = zero_unless(c->spring.short_frame, reach),
                       .p = choose(c->spring.short_frame, gap, negate(shift))};
}

// A frame that is being cut. Meanwhile a part's outcome holds the way covered, and after the parts
// come as many pieces, and then as many states that have been reached.
typedef struct {
    decay decay; // over the next piece to try,
    wide k;      // which is this long
    parameters frame;
    wide left, size; // as fractions of the frame
    mask lanes;
    component *parts;
} cutting;

INLINE void start_cutting(cutting *cut, parameters frame, mask lanes, ptrdiff_t count,
                          component *parts)
{
    for (ptrdiff_t i = 0; i < count; i++) {
        parts[(2 * count) + i].s = parts[i].s;
        parts[i].o.y = choose(lanes, splat(0), parts[i].o.y);
    }
    cut->frame = frame;
    // It bounds the work: such a T is nothing beside the frame.
    cut->frame.T = larger(mul(frame.dt, splat(0x1p-12F)), frame.T);
    cut->left = zero_unless(lanes, splat(1));
    cut->size = splat(0.5F);
    cut->lanes = lanes;
    cut->parts = parts;
}

INLINE parameters piece_of(const cutting *cut)
{
    parameters piece = cut->frame;
    piece.dt = mul(cut->size, piece.dt);
    return piece;
}

INLINE void prepare_piece(cutting *cut)
{
    cut->size = smaller(cut->size, cut->left);
    cut->k = time_constants(piece_of(cut));
    cut->decay = decay_over(cut->k);
}

// Halves the piece if it does not fit, and doubles the next if it does.
INLINE void try_piece(cutting *cut, ptrdiff_t count, real smallest)
{
    const exact_constants constants = exact_constants_for(piece_of(cut), cut->k, cut->decay);
    const exact_constants *c = &constants;
    component *parts = cut->parts, *pieces = parts + count, *reached = pieces + count;
    const wide size = cut->size, left = cut->left;
    for (ptrdiff_t i = 0; i < count; i++) {
        pieces[i].s = next_piece(c, reached[i].s, mul(size, sub(parts[i].s.g, parts[i].s.p)));
    }
    try_spring(c, count, pieces);
    mask divisible = greater(size, splat(smallest));
    mask taken = unless(greater(left, splat(0)), both(try_pull(c, count, pieces), divisible));
    mask moved = unless(taken, c->edges.paused);
    for (ptrdiff_t i = 0; i < count; i++) {
        component piece = pieces[i];
        situation *now = &reached[i].s;
        parts[i].o.y = choose(moved, add(parts[i].o.y, sub(piece.o.y, piece.s.x)), parts[i].o.y);
        now->x = choose(moved, piece.o.y, now->x);
        now->v = choose(moved, piece.o.u, now->v);
        now->p = choose(moved, piece.s.g, now->p);
    }
    cut->left = sub(left, zero_unless(taken, size));
    cut->size = mul(size, choose(taken, splat(2), splat(0.5F)));
}

INLINE void end_cutting(const cutting *cut, ptrdiff_t count)
{
    component *parts = cut->parts, *reached = parts + (2 * count);
    for (ptrdiff_t i = 0; i < count; i++) {
        wide covered = parts[i].o.y, gap = sub(reached[i].s.p, reached[i].s.x);
        mask nearer_start = less(magnitude(covered), magnitude(gap));
        wide y = choose(nearer_start, add(parts[i].s.x, covered), sub(parts[i].s.g, gap));
        parts[i].o = choose_outcome(cut->lanes, (outcome){y, reached[i].s.v, never()}, parts[i].o);
    }
}

// Several vectors of lanes take turns, since each try is one long chain of dependent operations.
INLINE void cut_into_pieces(cutting *cuts, int vectors, ptrdiff_t count)
{
    enum { MOST_FINE_TRIES = 1 << 14 }; // no sane frame is so hard
    const sd_host *host = cuts->frame.resources->host;
    bool unfinished = true;
    for (int tries = 0; unfinished; tries++) {
        if (!keep_going(host, count * vectors * WORK_OF_A_PIECE)) {
            return;
        }
        unfinished = false;
        for (cutting *cut = cuts; cut < cuts + vectors; cut++) {
            prepare_piece(cut);
        }
        for (cutting *cut = cuts; cut < cuts + vectors; cut++) {
            try_piece(cut, count, tries < MOST_FINE_TRIES ? 0x1p-20F : 0x1p-12F);
            unfinished |= any(greater(cut->left, splat(0)));
        }
    }
    for (cutting *cut = cuts; cut < cuts + vectors; cut++) {
        end_cutting(cut, count);
    }
}

// Compiled by itself, without the loops over components.
static void cut_scalars(cutting *cuts, int vectors) { cut_into_pieces(cuts, vectors, 1); }

// For parts that hold the free spring's outcome, at the start of the scratch.
static void apply_limit(const exact_constants *c, ptrdiff_t count, component *parts)
{
    mask unfit = count == 1 ? try_pull(c, 1, parts) : try_pull(c, count, parts);
    unfit = unless(unfit, c->edges.instant);
    if (any(unfit)) {
        cutting cut;
        start_cutting(&cut, c->given, unfit, count, parts);
        if (count == 1) {
            cut_scalars(&cut, 1);
        } else {
            cut_into_pieces(&cut, 1, count);
        }
    }
}

// ---- The smoother ----

INLINE void exact_vectors(const exact_constants *c, ptrdiff_t count, component *parts)
{
    try_spring(c, count, parts);
    if (!c->unlimited && any(greater(spring_error(c, count, parts), splat(0)))) {
        // The rare path works on copies, so that the usual one can stay in registers.
        exact_constants constants = *c;
        component *copies = c->given.resources->scratch;
        for (ptrdiff_t i = 0; i < count; i++) {
            copies[i] = parts[i];
        }
        apply_limit(&constants, count, copies);
        for (ptrdiff_t i = 0; i < count; i++) {
            parts[i].o = copies[i].o;
        }
    }
    EACH_PART (part, parts, count) {
        part->o = finish(c->edges, part->s, part->o);
    }
}

INLINE outcome exact(const exact_constants *c, situation s)
{
    component only = {.s = s};
    exact_vectors(c, 1, &only);
    return only.o;
}
