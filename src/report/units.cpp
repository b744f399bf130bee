#include "report/units.h"
