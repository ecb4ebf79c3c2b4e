#include "plan/packer.h"

#include "encoding/bins.h"
#include <math.h>

static const sprat_strategy *strategy_of(const sprat_packer *k) { return k->chooser.strategy; }

static bool has_memory(sprat_packer *k, bool got) {
    if (!got)
        k->status = SPRAT_ERROR_MEMORY;
    return got;
}

/* A chunk is sized for the rest of this thread's share; a large one fills whole huge pages. The
 * first strips may hold next to nothing, so the guess starts from a few plain entries. */
static sprat_strip *reserve_strip(sprat_packer *k, size_t bytes, int32_t entries) {
    enum { HUGE_PAGE = 2 << 20, LARGEST = 32 << 20 };
    k->entries_done += entries;
    k->bytes_done += (int64_t)bytes;
    if (!k->last || k->last->room - k->last->used < bytes) {
        const double plain =
            256.0 * (double)(sprat_scalar_bytes(strategy_of(k)->values.scalar) + 2);
        const double per_entry = ((double)k->bytes_done + plain) / (double)(k->entries_done + 256);
        const double rest = fmin(fmin(per_entry, 24) * 1.1 * (double)k->entries_left, LARGEST);
        size_t total = sizeof(sprat_chunk) + bytes + (size_t)fmax(rest, (double)k->bytes_done / 8);
        total = total > 2 * HUGE_PAGE ? (size_t)sprat_round_up((int64_t)total, HUGE_PAGE) : total;
        sprat_chunk *chunk = sprat_allocate(strategy_of(k)->host, total, 1);
        if (!has_memory(k, chunk))
            return NULL;
        *chunk = (sprat_chunk){.room = total - sizeof *chunk};
        *(k->last ? &k->last->next : &k->first) = chunk;
        k->last = chunk;
    }
    k->entries_left = sprat_max(0, k->entries_left - entries);
    k->last->used += bytes;
    k->strips++;
    return (sprat_strip *)(k->last->bytes + k->last->used - bytes);
}

static uint32_t entries_with_images(const sprat_piece *p) {
    uint32_t count = 2 * (uint32_t)sprat_piece_entries(p);
    for (int32_t i = 0; i < p->rows; i++)
        count -= sprat_row_length(p, i) && p->col[p->ptr[i]] == p->first_row + i;
    return count;
}

static void write_sources(sprat_strip *s, const sprat_piece *p, const int32_t *slot) {
    uint32_t *source = sprat_sources_of(s);
    for (size_t n = 0, count = s->slots; n < count; n++)
        source[n] = slot[n] == SPRAT_FILL ? UINT32_MAX
                    : p->source           ? p->source[slot[n]]
                                          : (uint32_t)(p->first_source + slot[n]);
    for (size_t n = s->slots; n % 4; n++)
        source[n] = UINT32_MAX;
}

static void append(sprat_packer *k, const sprat_piece *p, sprat_strip header, unsigned flags) {
    const bool has_values = header.encoding != SPRAT_BINS;
    header.flags |= flags;
    header.entries = p->mirrored ? entries_with_images(p) : header.entries;
    const size_t bytes = sprat_stride(&header, strategy_of(k)->refillable);
    sprat_strip *s = reserve_strip(k, bytes, (int32_t)header.entries);
    if (!s)
        return;
    *s = header;
    sprat_draft_seal(s, &k->chooser.draft);
    if (has_values)
        sprat_write_values(s, &k->chooser.values, p, k->chooser.draft.slot);
    if (has_values && strategy_of(k)->refillable)
        write_sources(s, p, k->chooser.draft.slot);
}

static bool open_and_rank(sprat_packer *k, sprat_piece *p, sprat_ranking *ranking) {
    if (k->status || !has_memory(k, sprat_chooser_open(&k->chooser, p, 0)))
        return false;
    sprat_rank(&k->chooser, p, ranking);
    return true;
}

static double least(const sprat_packer *k, const sprat_ranking *ranking) {
    double cycles = INFINITY;
    for (int n = 0; n < strategy_of(k)->recipe_count; n++)
        cycles = fmin(cycles, ranking->cycles[n]);
    return cycles;
}

static void pack_ranked(sprat_packer *k, const sprat_piece *p, sprat_ranking *ranking,
                        unsigned flags) {
    sprat_strip header;
    if (!sprat_choose(&k->chooser, p, ranking, &header)) {
        k->status = SPRAT_ERROR_UNSUPPORTED;
        return;
    }
    k->last_bytes = sprat_stride(&header, strategy_of(k)->refillable);
    if (k->most_bytes && k->last_bytes > k->most_bytes)
        return;
    for (int n = 0; n < strategy_of(k)->recipe_count; n++)
        k->cycles[n] += (int64_t)fmin(ranking->cycles[n], (p->adds ? 1 : 4) * (double)header.cost);
    for (int t = 0; t < SPRAT_TERM_COUNT; t++)
        k->work[t] += k->chooser.draft.work[t];
    append(k, p, header, flags);
}

void sprat_pack_piece(sprat_packer *k, sprat_piece *p, unsigned flags) {
    sprat_ranking ranking = {.rows = 0};
    if (open_and_rank(k, p, &ranking))
        pack_ranked(k, p, &ranking, flags);
}

static bool take(sprat_packer *k, sprat_piece *p, int buffer, int32_t first, int32_t end,
                 sprat_part part) {
    return !k->status && has_memory(k, sprat_take_part(p, strategy_of(k)->host, k->parts + buffer,
                                                       &strategy_of(k)->cuts, first, end, part));
}

/* The 2^16 columns around the median of a sample; no columns if they miss a quarter of it. */
static sprat_part busiest_window(const sprat_piece *p) {
    enum { SAMPLES = 32, WIDTH = 1 << 16 };
    int32_t sorted[SAMPLES];
    for (int n = 0; n < SAMPLES; n++) {
        const int64_t at =
            ((int64_t)n * sprat_piece_entries(p) / SAMPLES + n) % sprat_piece_entries(p);
        int m = n;
        for (; m > 0 && sorted[m - 1] > p->col[at]; m--)
            sorted[m] = sorted[m - 1];
        sorted[m] = p->col[at];
    }
    const int32_t first = (int32_t)sprat_max(sorted[SAMPLES / 2] - WIDTH / 2, p->first_col);
    int inside = 0;
    for (int n = 0; n < SAMPLES; n++)
        inside += (uint32_t)(sorted[n] - first) < WIDTH;
    return (sprat_part){SPRAT_PART_INSIDE, first, 4 * inside >= 3 * SAMPLES ? WIDTH : 0};
}

/* Whether the piece's best encoding pays for an index at each entry. */
static bool indexes_entries(const sprat_packer *k) {
    for (int n = 0; n < strategy_of(k)->recipe_count; n++)
        if (k->ranking.cycles[n] == least(k, &k->ranking))
            return strategy_of(k)->recipes[n].encoding == SPRAT_SLICES;
    return false;
}

/* Gives a few far entries a strip of their own, where 16-bit indices save more than that costs. */
static bool pack_near_and_far(sprat_packer *k, const sprat_piece *whole) {
    const sprat_model *model = &strategy_of(k)->model;
    const int32_t first = whole->first_row, end = first + whole->rows;
    if (whole->cols <= 1 << 16 || strategy_of(k)->force.index_bytes == 4 || !indexes_entries(k))
        return false;
    sprat_part part = busiest_window(whole);
    sprat_piece near, far;
    if (!part.cols ||
        !take(k, &far, 1, first, end, (sprat_part){SPRAT_PART_OUTSIDE, part.first_col, part.cols}))
        return false;
    const double strays = sprat_piece_entries(&far);
    const double saved = 2 * (sprat_piece_entries(whole) - strays) * model->per_byte;
    const double spent = model->per_term[SPRAT_PER_STRIP] + fmin(strays, far.rows) * 2 *
                                                                model->per_term[SPRAT_PER_SCATTER] /
                                                                SPRAT_LANES;
    if (saved < spent || !take(k, &near, 2, first, end, part))
        return false;
    far.adds = true;
    sprat_pack_piece(k, &near, SPRAT_OPENS);
    sprat_pack_piece(k, &far, 0);
    return true;
}

static bool has_many_zeros(const sprat_piece *p, size_t size) {
    enum { SAMPLES = 128, ONE_IN = 10 };
    const int64_t entries = sprat_piece_entries(p);
    int zeros = 0;
    for (int n = 0; entries >= SAMPLES && n < SAMPLES; n++) {
        const int64_t at = n * (entries / SAMPLES) + n % (entries / SAMPLES);
        zeros += sprat_is_plus_zero((const char *)p->val + at * size, size);
    }
    return zeros * ONE_IN > SAMPLES;
}

/* Gives stored zeros a strip of their own, which keeps the pattern and is never multiplied. */
static bool pack_without_zeros(sprat_packer *k, const sprat_piece *whole) {
    const sprat_strategy *s = strategy_of(k);
    const int32_t first = whole->first_row, end = first + whole->rows;
    sprat_piece rest, zeros;
    if (whole->mirrored || !s->values.codecs || sprat_is_complex(s->values.scalar) ||
        !indexes_entries(k) || !has_many_zeros(whole, sprat_scalar_bytes(s->values.scalar)) ||
        !take(k, &rest, 1, first, end, (sprat_part){SPRAT_PART_NONZEROS, 0, 0}) ||
        !take(k, &zeros, 2, first, end, (sprat_part){SPRAT_PART_ZEROS, 0, 0}))
        return false;
    rest.sifted = zeros.sifted = zeros.adds = true;
    sprat_pack_piece(k, &rest, SPRAT_OPENS);
    sprat_pack_piece(k, &zeros, 0);
    return true;
}

static void pack_staged(sprat_packer *k, sprat_piece *p) {
    const sprat_strategy *strategy = strategy_of(k);
    const int32_t entries = sprat_piece_entries(p);
    const size_t words = (size_t)entries + sprat_bins_scratch(p->matrix_cols, entries);
    const size_t padding = SPRAT_BAND_STEP * sprat_min(sprat_bins_bands(p->matrix_cols), entries);
    if (!has_memory(k, sprat_reserve(strategy->host, k->parts + 1, 4 * words) &&
                           sprat_chooser_open(&k->chooser, p, padding)))
        return;
    int32_t *place = (int32_t *)k->parts[1].bytes;
    sprat_draft *draft = &k->chooser.draft;
    sprat_draft_begin(draft, p, (sprat_recipe){.encoding = SPRAT_BINS});
    sprat_pack_bins(draft, p, place, (uint32_t *)place + entries);
    sprat_strip header = sprat_draft_header(draft, p, &k->chooser.values, SPRAT_CONSTANT, 2);
    header.bytes = header.values_at = header.table_at;
    header.cost = (float)(header.slots * (double)sprat_scalar_bytes(strategy->values.scalar) *
                          strategy->model.per_byte);
    append(k, p, header, SPRAT_OPENS);
    p->col = place;
    p->first_col = 0;
    p->cols = (int32_t)header.slots;
    p->staged = true;
    sprat_pack_piece(k, p, 0);
}

void sprat_pack_rows(sprat_packer *k, int32_t first, int32_t end) {
    const bool mirrored = strategy_of(k)->cuts.mirror_distance != SPRAT_UNMIRRORED;
    sprat_piece p;
    if (!take(k, &p, 0, first, end,
              (sprat_part){mirrored ? SPRAT_PART_MIRRORED : SPRAT_PART_REST, 0, 0}))
        return;
    if (strategy_of(k)->staged && sprat_piece_entries(&p))
        pack_staged(k, &p);
    else if (open_and_rank(k, &p, &k->ranking) && !pack_near_and_far(k, &p) &&
             !pack_without_zeros(k, &p) && !k->status)
        pack_ranked(k, &p, &k->ranking, SPRAT_OPENS);
    if (mirrored && take(k, &p, 0, first, end, (sprat_part){SPRAT_PART_REST, 0, 0}) &&
        sprat_piece_entries(&p)) {
        p.adds = true;
        sprat_pack_piece(k, &p, 0);
    }
}

void sprat_pack_fragment(sprat_packer *k, sprat_fragment fragment) {
    int32_t ptr[2];
    sprat_piece p = sprat_take_fragment(strategy_of(k)->cuts.a, fragment, ptr);
    sprat_pack_piece(k, &p, SPRAT_OPENS | SPRAT_FRAGMENT);
}

sprat_price sprat_predict_rows(sprat_packer *k, int32_t first, int32_t end) {
    const bool mirrored = strategy_of(k)->cuts.mirror_distance != SPRAT_UNMIRRORED;
    sprat_price total = {0, 0};
    for (int kind = mirrored ? SPRAT_PART_MIRRORED : SPRAT_PART_REST; kind <= SPRAT_PART_REST;
         kind++) {
        sprat_piece p;
        sprat_ranking ranking = {.rows = 0};
        if (!take(k, &p, 0, first, end, (sprat_part){kind, 0, 0}))
            break;
        p.adds = mirrored && !p.mirrored;
        if ((!p.adds || sprat_piece_entries(&p)) && open_and_rank(k, &p, &ranking)) {
            total.cycles += ranking.best.cycles;
            total.bytes += ranking.best.bytes;
        }
    }
    return total;
}

void sprat_packer_close(sprat_packer *k) {
    sprat_release(strategy_of(k)->host, k->chooser.memory.bytes);
    for (size_t n = 0; n < sizeof k->parts / sizeof *k->parts; n++)
        sprat_release(strategy_of(k)->host, k->parts[n].bytes);
}
