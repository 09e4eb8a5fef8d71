/* Ends as a test does: passed with an OpenCL device; else skipped, or failed under
 * BRCC_NEED_DEVICE. */
#include <brook/brook.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    enum { SKIPPED = 77 };
    if (brt_current_device())
        return EXIT_SUCCESS;
    puts("there is no OpenCL device");
    return getenv("BRCC_NEED_DEVICE") ? EXIT_FAILURE : SKIPPED;
}
