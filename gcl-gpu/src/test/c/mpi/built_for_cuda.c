// With LD_PRELOAD naming this, a plain Open MPI 4 says what one built for CUDA says. Its own
// parameter opal_cuda_support is then on by default, and can be switched off as usual.
#include <stdbool.h>

bool opal_built_with_cuda_support = true;

int MPIX_Query_cuda_support(void) { return 1; }
