/* Its place before NVTX 3. */
#include "nvtx3/nvToolsExt.h"
