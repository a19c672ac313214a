/* Tells bytes that are torn or damaged from those that were written. */
#pragma once

#include <stdint.h>
#include <string.h>

static inline uint64_t checksum_add(uint64_t sum, uint64_t word) {
    return ((sum << 23 | sum >> 41) ^ word) * 0x9e3779b97f4a7c15;
}

static inline uint64_t checksum_numbers(uint64_t sum, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t word = 0;
        memcpy(&word, &numbers[i], sizeof word);
        sum = checksum_add(sum, word);
    }
    return sum;
}

static inline uint64_t checksum_text(uint64_t sum, const char *text) {
    for (; *text; text++)
        sum = checksum_add(sum, (unsigned char)*text);
    return sum;
}

/* A half in which every bit has had its say. */
static inline uint32_t checksum_half(uint64_t sum) {
    return (uint32_t)(checksum_add(checksum_add(sum, 0), 0) >> 32);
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
