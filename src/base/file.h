/* Whole reads and writes at a place in a file, which give 0 or an errno. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* What lies past the end reads as zeros. */
int file_read(int file, off_t offset, size_t bytes, void *to);

int file_write(int file, off_t offset, size_t bytes, const void *from);

/* All of one file into another, which is empty. */
int file_copy(int from, int to);

/* Whether an errno lays a failure to read at the machine's door, and not at the file's. */
bool file_is_fault(int error);
