/* Our declarations of OpenCL against its own headers, where those are installed. */
#include "backend/opencl/api.h"
#include "check.h"

#if __has_include(<CL/cl_ext.h>)
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>

TEST(each_constant_has_the_value_of_the_headers) {
#define COMPARED(name, value) assert_int_equal(OCL_##name, CL_##name);
    EACH_OPENCL_CONSTANT(COMPARED)
}
#else
TEST(each_constant_has_the_value_of_the_headers) {
    skip();
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_constant_has_the_value_of_the_headers)};
    return cmocka_run_group_tests_name("opencl", tests, NULL, NULL);
}
