#include "encoding/bins.h"

#include "encoding/walk.h"

/* A band of x should stay in L2, and there should be few enough bands for long streams. */
int sprat_band_bits(int32_t matrix_cols) { return matrix_cols <= 1 << 22 ? 15 : 16; }

int32_t sprat_bins_bands(int32_t matrix_cols) {
    return (matrix_cols >> sprat_band_bits(matrix_cols)) + 1;
}

size_t sprat_bins_scratch(int32_t matrix_cols, int32_t entries) {
    return 3 * (size_t)sprat_bins_bands(matrix_cols) + 1 + (size_t)entries + (1 << 16);
}

/* Lists the entries band by band, each band's in row order; end[b] is where band b's stop. */
static void sort_by_band(const sprat_piece *p, int bits, int32_t bands, uint32_t *end,
                         uint32_t *listed) {
    const int32_t first = p->ptr[0], last = p->ptr[p->rows];
    memset(end, 0, ((size_t)bands + 1) * sizeof *end);
    for (int32_t k = first; k < last; k++)
        end[(p->col[k] >> bits) + 1]++;
    for (int32_t b = 0; b < bands; b++)
        end[b + 1] += end[b];
    for (int32_t k = first; k < last; k++)
        listed[end[p->col[k] >> bits]++] = (uint32_t)k;
}

/* A column gets one place, where the rows first need it. So the panel reads each band's part of the
 * stage nearly in order. */
void sprat_pack_bins(sprat_draft *d, const sprat_piece *p, int32_t *place, uint32_t *scratch) {
    const int bits = sprat_band_bits(p->matrix_cols);
    const int32_t bands = sprat_bins_bands(p->matrix_cols);
    sprat_band *band = d->shape = scratch;
    uint32_t *end = scratch + 2 * (size_t)bands, *listed = end + bands + 1;
    uint32_t *known = listed + sprat_piece_entries(p), *index = d->index, count = 0;
    sort_by_band(p, bits, bands, end, listed);
    for (uint32_t b = 0, n = 0; b < (uint32_t)bands; b++) {
        const uint32_t first = count, within = (1U << bits) - 1;
        for (uint32_t m = n; m < end[b]; m++)
            known[p->col[listed[m]] & within] = UINT32_MAX;
        for (; n < end[b]; n++) {
            const uint32_t column = p->col[listed[n]] & within;
            const bool fresh = known[column] == UINT32_MAX;
            index[count] = column;
            place[listed[n]] = (int32_t)(known[column] = fresh ? count : known[column]);
            count += fresh;
        }
        while (count % SPRAT_BAND_STEP)
            index[count++] = 0;
        if (count > first)
            band[d->header.groups++] = (sprat_band){(int32_t)(b << bits), count - first};
    }
    d->header.first_col = 0;
    d->header.cols = p->matrix_cols;
    d->header.entries = 0;
    d->header.index_bytes = 2;
    d->indices = d->header.slots = count;
    d->shape_bytes = d->header.groups * sizeof *band;
}

void sprat_bins_columns(const sprat_strip *s, int32_t *column) {
    const sprat_band *band = sprat_shape(s);
    const uint16_t *index = sprat_section(s, s->index_at);
    for (size_t g = 0; g < s->groups; g++)
        for (size_t k = 0; k < band[g].count; k++)
            *column++ = band[g].first_col + *index++;
}

static bool walk(sprat_walker *w, const sprat_strip *s) {
    (void)w;
    const sprat_band *band = sprat_shape(s);
    const uint16_t *index = sprat_section(s, s->index_at);
    if (!sprat_shape_holds(s, sizeof *band) || s->index_bytes != 2 || s->first_col ||
        s->slots > sprat_index_room(s))
        return false;
    size_t k = 0;
    for (size_t g = 0; g < s->groups; g++) {
        if (band[g].first_col < 0 || band[g].count % SPRAT_BAND_STEP ||
            band[g].count > s->slots - k)
            return false;
        uint16_t largest = 0;
        for (const size_t end = k + band[g].count; k < end; k++)
            largest = index[k] > largest ? index[k] : largest;
        if ((int64_t)band[g].first_col + largest >= s->cols)
            return false;
    }
    return k == s->slots;
}

const sprat_encoding sprat_bins_encoding = {
    .name = "bins",
    .codecs = SPRAT_CODEC_BIT(CONSTANT),
    .walk = walk,
};
