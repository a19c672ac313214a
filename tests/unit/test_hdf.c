/* Ranges and boxes of a dataset, in a file that lives in memory. */
#include "check.h"
#include "store/hdf.h"

enum { ENTRIES = 3 * 4 * 5, WIDTH = 2 };

static const hdf_shape shape = {.rank = 4, .outer = 3, .size = {3, 4, 5, WIDTH}};
static hid_t set;

/* Each number in the dataset is its own row-major index. */
static int create_set(void **state) {
    (void)state;
    double values[ENTRIES * WIDTH];
    for (int i = 0; i < ENTRIES * WIDTH; i++)
        values[i] = i;
    hdf_enter();
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_core(access, 4096, false);
    const hid_t file = H5Fcreate("in memory", H5F_ACC_TRUNC, H5P_DEFAULT, access);
    const hid_t space = H5Screate_simple(shape.rank, shape.size, NULL);
    set = H5Dcreate2(file, "set", H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    H5Sclose(space);
    H5Fclose(file);
    H5Pclose(access);
    return H5Dwrite(set, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) < 0;
}

static int close_set(void **state) {
    (void)state;
    const herr_t outcome = H5Dclose(set);
    hdf_leave();
    return outcome < 0;
}

TEST(every_range_reads_its_own_entries_and_no_more) {
    for (size_t first = 0; first < ENTRIES; first++)
        for (size_t count = 1; first + count <= ENTRIES; count++) {
            double values[ENTRIES * WIDTH + 1] = {0};
            assert_true(hdf_move_range(set, HDF_READ, &shape, first, count, values));
            for (size_t i = 0; i < count * WIDTH; i++)
                assert_near(values[i], (double)(first * WIDTH + i), 0);
            assert_near(values[count * WIDTH], 0, 0);
        }
}

TEST(a_box_is_read_in_row_major_order) {
    const size_t first[] = {1, 2, 4}, count[] = {2, 1, 1};
    const double expected[] = {68, 69, 108, 109};
    double values[4];
    assert_true(hdf_move_box(set, HDF_READ, &shape, first, count, values));
    assert_memory_equal(values, expected, sizeof expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_range_reads_its_own_entries_and_no_more),
        cmocka_unit_test(a_box_is_read_in_row_major_order),
    };
    return cmocka_run_group_tests_name("hdf", tests, create_set, close_set);
}
