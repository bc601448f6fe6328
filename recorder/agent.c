/* The agent's life cycle. */
#include "probes/probe.h"
