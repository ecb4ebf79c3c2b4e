/* path -> source -> text -> triples -> CSR or vector */
#include "io/fields.h"
#include "io/formats.h"
#include "io/member.h"
#include "io/system.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct reading {
    sprat_read_options options;
    bool vector;
    int64_t length;
    sprat_triples triples;
    char name[1024]; /* of the file that the triples came from */
} reading;

static void copy_comments(const sprat_read_options *options, sprat_span lines) {
    if (!options->comments || options->comments_bytes < 1)
        return;
    const char *start = lines.begin, *end = start;
    while (lines.begin < lines.end) {
        const sprat_span line = sprat_trim(sprat_cut_line(&lines));
        if (sprat_length(line) && *line.begin != '%' && *line.begin != '#')
            break;
        end = sprat_length(line) ? line.end : end;
    }
    snprintf(options->comments, (size_t)options->comments_bytes, "%.*s", (int)(end - start), start);
}

static sprat_status read_file(reading *r, sprat_source *source) {
    sprat_triples *triples = &r->triples;
    sprat_triples_free(triples);
    *triples = (sprat_triples){.width = 1, .memory_limit = r->options.memory_bytes};
    snprintf(r->name, sizeof r->name, "%s", source->name);
    sprat_text text;
    sprat_status status = sprat_text_open(&text, source);
    if (!status)
        copy_comments(&r->options, text.lines);
    if (!status)
        status = sprat_is_market(text.lines)   ? sprat_read_market(&text, triples)
                 : sprat_is_boeing(text.lines) ? sprat_read_boeing(&text, triples)
                 : r->vector                   ? sprat_read_column(&text, r->length, triples)
                                               : sprat_read_list(&text, triples);
    sprat_text_close(&text);
    return status;
}

/* Each member that suits better than those before it is read in their place. */
static sprat_status read_archive(reading *r, sprat_source *source) {
    sprat_choice choice = {0};
    sprat_status status = SPRAT_OK;
    do {
        if (!sprat_choice_prefers(&choice, source))
            continue;
        status = read_file(r, source);
        if (status && source->problem)
            return status;
    } while (sprat_source_next(source));
    if (source->problem)
        return SPRAT_IO_FAIL(source->status, sprat_whole(source->path), "%s", source->problem);
    return sprat_choice_settle(&choice, source) ? SPRAT_ERROR_INPUT : status;
}

static sprat_status read_source(reading *r, sprat_source *source) {
    const sprat_place start = {source->path, 1};
    const bool filled = sprat_source_next(source);
    if (source->problem)
        return SPRAT_IO_FAIL(source->status, start, "%s", source->problem);
    if (!filled && r->vector && r->length <= 0) {
        r->triples = (sprat_triples){.width = 1, .cols = 1};
        return SPRAT_OK;
    }
    if (!filled)
        return SPRAT_REFUSE(start, "the file is empty");
    if (source->member)
        return read_archive(r, source);
    if (r->options.member)
        return SPRAT_REFUSE(sprat_whole(source->path), "this is no archive, so it has no members");
    return read_file(r, source);
}

static bool are_valid(const sprat_read_options *o) {
    return o->rows >= 0 && o->rows <= INT32_MAX && o->cols >= 0 && o->cols <= INT32_MAX &&
           !o->rows == !o->cols && (unsigned)o->base <= SPRAT_BASE_1 && o->memory_bytes >= 0 &&
           o->threads >= 0 && (unsigned)o->pairs <= 1 &&
           sprat_io_unused(o->reserved, sizeof o->reserved);
}

static sprat_status read_path(reading *r, const char *path, const sprat_read_options *options) {
    if (options)
        r->options = *options;
    if (!are_valid(&r->options))
        return SPRAT_IO_FAIL(SPRAT_ERROR_ARGUMENT, sprat_whole(path),
                             "an option is out of range, or `reserved` is not 0");
    if (!r->options.memory_bytes)
        r->options.memory_bytes = sprat_io_machine_bytes();
    sprat_source source;
    sprat_status status = sprat_source_open(&source, path, &r->options);
    if (!status)
        status = read_source(r, &source);
    sprat_source_close(&source);
    return status;
}

sprat_status sprat_read_matrix(sprat_csr *csr, const char *path,
                               const sprat_read_options *options) {
    if (csr)
        *csr = (sprat_csr){0};
    if (!csr || !path)
        return SPRAT_IO_FAIL(SPRAT_ERROR_ARGUMENT, sprat_whole(__func__), "an argument is NULL");
    reading r = {0};
    sprat_triples *t = &r.triples;
    sprat_status status = read_path(&r, path, options);
    const sprat_place at = {r.name, t->size_line};
    if (!status && r.options.rows && (t->rows != r.options.rows || t->cols != r.options.cols))
        status =
            SPRAT_REFUSE(at, "the file says %" PRId64 " x %" PRId64 ", against the shape given",
                         t->rows, t->cols);
    if (!status)
        status = sprat_assemble(csr, t, r.options.threads, at);
    if (!status && t->assumed)
        sprat_io_notice(&r.options, at, t->assumed);
    sprat_triples_free(t);
    return status;
}

void sprat_free_csr(sprat_csr *csr) {
    if (!csr)
        return;
    free((void *)csr->row_ptr);
    free((void *)csr->col_ind);
    free((void *)csr->values);
    *csr = (sprat_csr){0};
}

static sprat_status spread(sprat_vector *vector, const reading *r) {
    const sprat_triples *t = &r->triples;
    const sprat_place at = {r->name, t->size_line};
    const int64_t length = t->rows * t->cols;
    if (t->rows != 1 && t->cols != 1)
        return SPRAT_REFUSE(at, "a vector has one row or one column, not %" PRId64 " x %" PRId64,
                            t->rows, t->cols);
    if (r->length >= 0 && length != r->length)
        return SPRAT_REFUSE(at, "the vector has length %" PRId64 ", and %" PRId64 " is expected",
                            length, r->length);
    if (sprat_triples_afford(t, 8.0 * t->width * (double)length, at))
        return SPRAT_ERROR_MEMORY;
    double *values = calloc((size_t)length + 1, (size_t)t->width * sizeof *values);
    if (!values)
        return SPRAT_NO_MEMORY(at);
    for (int64_t k = 0; k < t->count; k++) {
        double *to = values + ((int64_t)t->row[k] + t->col[k]) * t->width;
        for (int part = 0; part < t->width; part++) {
            const double value = t->value[k * t->width + part];
            to[part] = t->dense ? value : to[part] + value; /* adding would lose the sign of -0 */
        }
    }
    *vector = (sprat_vector){
        .length = length, .scalar = t->width == 2 ? SPRAT_C64 : SPRAT_F64, .values = values};
    return SPRAT_OK;
}

sprat_status sprat_read_vector(sprat_vector *vector, const char *path, int64_t length,
                               const sprat_read_options *options) {
    if (vector)
        *vector = (sprat_vector){0};
    if (!vector || !path)
        return SPRAT_IO_FAIL(SPRAT_ERROR_ARGUMENT, sprat_whole(__func__), "an argument is NULL");
    reading r = {.vector = true, .length = length};
    sprat_status status = read_path(&r, path, options);
    if (!status)
        status = spread(vector, &r);
    sprat_triples_free(&r.triples);
    return status;
}
