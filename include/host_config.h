/* An old name that programs still include. */
#pragma once

#include "cuweft/qualifiers.h"
