#include "elements/measure/limit.h"
#include "base/messages.h"

/* The device works beside the stream's threads, so it can be the limit though they seldom wait for it. It is
 * if it has a backlog for this share of the time, or if they are throttled for that one. */
#define SATURATED_BACKLOG 0.9
#define SATURATED_THROTTLING 0.2

const char *gst_climg_find_limit(const GstClimgTimeSpent *spent, double seconds, bool mostly_transfers)
{
    const GstClimgDelays *up = &spent->upstream, *down = &spent->downstream;
    GST_DEBUG(
        "of %.3f s: backlog %.3f, throttled %.3f, waiting %.3f, copying %.3f; pushing %.3f, of which waiting "
        "%.3f, copying %.3f",
        seconds, spent->backlog, up->throttled, up->waiting, up->copying, spent->pushing, down->waiting,
        down->copying);
    if (spent->backlog > SATURATED_BACKLOG * seconds || up->throttled > SATURATED_THROTTLING * seconds)
        return mostly_transfers ? "transfers" : "device";

    const double waiting = up->waiting + down->waiting;
    const struct {
        const char *name;
        double seconds;
    } causes[] = {
        {"upstream", seconds - spent->pushing - up->waiting - up->copying},
        {"device", mostly_transfers ? 0 : waiting},
        {"transfers", (mostly_transfers ? waiting : 0) + up->copying + down->copying},
        {"downstream", spent->pushing - down->waiting - down->copying},
    };
    gsize longest = 0;
    for (gsize i = 1; i < G_N_ELEMENTS(causes); i++)
        if (causes[i].seconds > causes[longest].seconds)
            longest = i;
    return causes[longest].name;
}
