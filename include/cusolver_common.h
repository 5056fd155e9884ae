/* What all parts of cuSOLVER share. */
#pragma once

/* Programs test for it. */
#define CUSOLVER_COMMON_H_

#include "cuweft/solver/types.h"
