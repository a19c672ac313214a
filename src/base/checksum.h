/* Tells bytes that a crash has torn from those that were written. */
#ifndef DUFFING_BASE_CHECKSUM_H
#define DUFFING_BASE_CHECKSUM_H

#include <stdint.h>
#include <string.h>

static inline uint64_t checksum_add(uint64_t sum, uint64_t word) {
    return ((sum << 23 | sum >> 41) ^ word) * 0x9e3779b97f4a7c15;
}

/* Of a record of whole words, but for the first, which is where the sum is kept. */
static inline uint64_t checksum_record(const void *record, size_t bytes) {
    uint64_t sum = bytes;
    for (size_t at = sizeof sum; at < bytes; at += sizeof sum) {
        uint64_t word = 0;
        memcpy(&word, (const char *)record + at, sizeof word);
        sum = checksum_add(sum, word);
    }
    return sum;
}

#endif
