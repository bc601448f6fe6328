#include "probes/probe.h"

struct session session;
