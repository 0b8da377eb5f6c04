/* How calibration tools spell their keys. */
#pragma once

#include "io/calibration/keys.h"

/* Shortens the usual words of a squashed key, so that distortioncoefficients and distcoeffs are one name. */
char *climg_key_abbreviate(const char *squashed);

/* Sets the meaning and the preference of an abbreviated name. False if the name is unknown. A name can mean
 * one thing with values and another with keys below it. */
bool climg_key_look_up(const char *name, ClimgKey *key);
bool climg_key_is_group(const char *name);
