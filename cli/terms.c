#include "terms.h"

#include "fail.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum { GENERAL_TERMS = 4 };

static const term glossary[] = {
    {"plan", "how Sprat stores this matrix: as strips, each in the encoding that suits it"},
    {"strip",
     "a range of rows, or some of their entries, in one encoding, which is a way to lay them out"},
    {"technique", "an encoding with its variant; the option 'force' takes these names"},
    {"fill", "zeros that an encoding adds to be regular; a ratio of 1 is none"},
    {"rows", "compressed sparse rows (CSR)"},
    {"slices", "8 rows side by side in a vector register (SELL-C-sigma)"},
    {"diagonals", "values along diagonals, with no index for each (DIA)"},
    {"blocks", "dense r x c blocks on a regular grid, with one index each (BCSR)"},
    {"nodes", "adjacent rows that have the same columns, and share their indices"},
    {"runs", "adjacent rows whose shared columns come in unbroken stretches, with one index each"},
    {"scan", "one loop over all entries, which marks where rows end (segmented scan)"},
    {"bins", "x is first copied into the order in which it is needed (propagation blocking)"},
    {"symmetric", "of a technique: the strip stores one triangle, and uses each entry twice"},
    {"mirroring", "storing one triangle of a symmetric matrix, and using each entry twice"},
    {"panel", "a group of strips, which one thread runs at a time"},
    {"cycles", "ticks of the processor's clock, as the planner's model predicts them"},
    {"plain", "of values: each is stored in full"},
    {"float", "of values: stored in single precision, which holds them exactly"},
    {"constant", "of values: all are the same, so one is stored"},
    {"table", "of values: few are distinct, so each is one byte that points into a table"},
};
enum { TERM_COUNT = sizeof glossary / sizeof *glossary };
_Static_assert((int)TERM_COUNT <= (int)MOST_TERMS, "callers have room for all");

/* In any letter case, but not as the end of another word. */
static bool mentions(const char *text, const char *word) {
    for (const char *c = text; *c; c++)
        if ((c == text || !isalpha((unsigned char)c[-1])) && !strncasecmp(c, word, strlen(word)))
            return true;
    return false;
}

static bool brings(const sprat_strip_info *strip, const char *word) {
    return !strcmp(strip->encoding, word) || !strcmp(strip->values, word) ||
           (!strcmp(word, "symmetric") && strstr(strip->technique, word));
}

int terms_for(const sprat_matrix *a, term terms[MOST_TERMS]) {
    sprat_info info;
    bool used[TERM_COUNT] = {0};
    require(sprat_describe(a, &info));
    for (int n = GENERAL_TERMS; n < TERM_COUNT; n++)
        used[n] = info.entries && mentions(info.why, glossary[n].word);
    for (int64_t k = 0; k < info.strips; k++) {
        sprat_strip_info strip;
        require(sprat_describe_strip(a, k, &strip));
        for (int n = GENERAL_TERMS; n < TERM_COUNT; n++)
            used[n] |= strip.entries && brings(&strip, glossary[n].word);
    }
    int count = 0;
    for (int n = 0; n < TERM_COUNT; n++)
        if (n < GENERAL_TERMS || used[n])
            terms[count++] = glossary[n];
    return count;
}

int all_terms(term terms[MOST_TERMS]) {
    memcpy(terms, glossary, sizeof glossary);
    return TERM_COUNT;
}
