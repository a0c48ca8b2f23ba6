// The theory of the online rule (Cottrell, Fort and Pagès 1998), as experiments that can be run.
#pragma once

#include "tessom/theory/experiments.h"
