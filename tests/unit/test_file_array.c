/* Scattered entries of a file, against the same entries in memory. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/portable.h"
#include "check.h"
#include "store/file_array.h"

enum { OFFSET = 13, BYTES = 1 << 20, MOST = 3000, TRIALS = 200 };

static unsigned char expected[OFFSET + BYTES], found[OFFSET + BYTES + 1], entries[BYTES];
static size_t indices[MOST], order[MOST];

static uint32_t draw(uint32_t below) {
    static uint64_t block;
    uint32_t words[4];
    same_philox(7, 0, block++, words);
    return words[0] % below;
}

/* Runs, small gaps and wide ones, and now and then a step back. No index comes twice. */
static size_t pick_entries(size_t size) {
    static const uint32_t widest[] = {1, 2, 40, 3000};
    const uint32_t stride = widest[draw(4)];
    size_t count = 0;
    for (size_t index = draw(3); count < MOST && (index + 1) * size <= BYTES; count++) {
        indices[count] = index;
        index += 1 + draw(stride);
    }
    for (size_t k = 1; k < count; k += 1 + draw(500)) {
        const size_t before = indices[k - 1];
        indices[k - 1] = indices[k], indices[k] = before;
    }
    const uint32_t salt = draw(256);
    for (size_t i = 0; i < count * size; i++)
        entries[i] = (unsigned char)(i * i / 7 + salt);
    return count;
}

TEST(writes_and_merges_change_their_own_entries_alone_and_read_back) {
    static const size_t sizes[] = {1, 8, 136, 3200, 5000, 70000};
    file_array s = {memfd_create("file_array", 0), OFFSET, 0};
    assert_int_equal(ftruncate(s.file, sizeof expected), 0);
    for (int trial = 0; trial < TRIALS; trial++) {
        s.size = sizes[trial / 2 % 6];
        const size_t count = pick_entries(s.size);
        for (size_t k = 0; k < count; k++) {
            order[k] = trial % 2 ? count - 1 - k : k;
            memcpy(expected + OFFSET + indices[k] * s.size, entries + order[k] * s.size, s.size);
        }
        assert_int_equal(trial % 2 ? file_array_merge(s, indices, order, count, entries)
                                   : file_array_write(s, indices, count, entries),
                         0);
        assert_int_equal(pread(s.file, found, sizeof found, 0), sizeof expected);
        assert_memory_equal(found, expected, sizeof expected);
        assert_int_equal(file_array_read(s, indices, count, found), 0);
        for (size_t k = 0; k < count; k++)
            assert_memory_equal(found + k * s.size, entries + order[k] * s.size, s.size);
    }
    close(s.file);
}

TEST(entries_past_the_end_of_the_file_read_as_zeros) {
    const file_array s = {memfd_create("file_array", 0), 0, 2};
    const size_t wanted[] = {0, 1, 5};
    char bytes[] = "??????";
    assert_int_equal(write(s.file, "abc", 3), 3);
    assert_int_equal(file_array_read(s, wanted, 3, bytes), 0);
    assert_memory_equal(bytes, "abc\0\0\0", 6);
    close(s.file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writes_and_merges_change_their_own_entries_alone_and_read_back),
        cmocka_unit_test(entries_past_the_end_of_the_file_read_as_zeros),
    };
    return cmocka_run_group_tests_name("file_array", tests, NULL, NULL);
}
