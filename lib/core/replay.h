/* Recording an operation's launches once, to run them for many frames. */
#pragma once

#include <climg/buffer.h>

typedef struct ClimgReplay ClimgReplay;

/* Calls `work`, whose checks are made but whose launches are only recorded. `slots` are the buffers for which
 * each run names others of the same size. */
ClimgReplay *climg_replay_record(ClimgBuffer *const *slots, int slot_count,
                                 bool (*work)(gpointer data, GError **error), gpointer data, GError **error);
void climg_replay_free(ClimgReplay *replay);

/* False if the work reads results on the host. Only its first launches are then known, and none may be run.
 */
bool climg_replay_is_whole(const ClimgReplay *replay);

bool climg_replay_is_built(const ClimgReplay *replay);
bool climg_replay_build(const ClimgReplay *replay, GError **error);
bool climg_replay_run(const ClimgReplay *replay, ClimgBuffer *const *slots, GError **error);
