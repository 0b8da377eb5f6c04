/* A benchmark report, for people and for programs. */
#pragma once

#include <gst/gst.h>
#include <stdbool.h>

char *gst_climg_report_to_text(const GstStructure *report, const char *name);
/* As JSON. An older file stays whole until the new one is. */
bool gst_climg_report_save(const GstStructure *report, const char *path, GError **error);
