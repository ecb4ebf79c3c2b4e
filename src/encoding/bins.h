/* bins: for an x beyond the cache. A first pass goes over x band by band and copies to each panel's
 * stage the elements that the panel needs; the panel then reads only its stage. */
#ifndef SPRAT_ENCODING_BINS_H
#define SPRAT_ENCODING_BINS_H

#include "encoding/encoding.h"

/* Words of scratch that sprat_pack_bins needs. */
size_t sprat_bins_scratch(int32_t matrix_cols, int32_t entries);

/* Drafts the piece's bins strip, whose shape section lies in `scratch`, and sets place[k] to the
 * place on the stage of entry k's column. The draft needs room for SPRAT_BAND_STEP indices for each
 * band in use, and one for each entry. */
void sprat_pack_bins(sprat_draft *draft, const sprat_piece *piece, int32_t *place,
                     uint32_t *scratch);

int sprat_band_bits(int32_t matrix_cols); /* the packer's bands span 2^bits columns */
int32_t sprat_bins_bands(int32_t matrix_cols);

/* The column of each place on the stage. */
void sprat_bins_columns(const sprat_strip *s, int32_t *column);

#endif
