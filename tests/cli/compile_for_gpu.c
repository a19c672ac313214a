/* Lets pytest call NVRTC without a GPU.
 *
 *     compile_for_gpu VERSION TOOLKIT ARCH SOURCE PRODUCT [STAGES]
 *
 * With STAGES, a bit for each, the product is a bundle.
 */
#include <stdio.h>
#include <stdlib.h>

#include "backend/cuda/bundle.h"

int main(int count, char **words) {
    if (count != 6 && count != 7)
        return EXIT_FAILURE;
    const nvrtc_target target = {(int)strtol(words[1], NULL, 10), words[2],
                                 (int)strtol(words[3], NULL, 10)};
    failure why;
    if (count == 7
            ? bundle_compile(&target, words[4], (unsigned)strtol(words[6], NULL, 0), words[5], &why)
            : nvrtc_compile(&target, words[4], words[5], &why))
        return EXIT_SUCCESS;
    fprintf(stderr, "%s\n", why.message);
    return EXIT_FAILURE;
}
