/* Measuring how much room a picture's light needs. */
#pragma once

#include "frame/light.h"

/* Queues the measurement of `src`, and makes `light` follow it. Without a scene, the frame stands alone. */
bool climg_measure_light(ClimgLight *light, const ClimgFrame *src, const ClimgToneMapping *tone,
                         GError **error);
