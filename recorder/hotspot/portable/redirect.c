/* No call can be redirected on a processor that we do not know. */
#include "hotspot/redirect.h"

bool redirect_add(struct redirect *redirect, struct call_site site)
{
    return false;
}

bool redirect_switch(const struct redirect *redirect, bool on)
{
    return false;
}
