/* What the command asks of the operating system, beyond files. */
#ifndef SYSTEM_H
#define SYSTEM_H

#include <stddef.h>

/* Sets the locale, the signals and the console. Returns the arguments, in UTF-8 on Windows. */
char **prepare_process(int *argc, char **argv);

/* A function of a module that lies beside libsprat; or NULL, with the reason in *problem. */
void *load_function(const char *module, const char *name, const char **problem);

/* It fails for want of memory. A block of 2 MiB or more asks for huge pages. */
void *allocate_aligned(size_t bytes);
void free_aligned(void *block);

void expect_sequential_reads(int descriptor);

double load_average(void); /* over the last minute; 0 where the system keeps none */

#endif
