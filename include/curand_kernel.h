/* cuRAND's device API: generators whose states belong to a kernel's threads. */
#pragma once

#include "curand.h"
#include "cuweft/random/distributions.h"

/* Programs count on these coming with it. */
#ifndef __CUDACC_RTC__
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#endif
