/* For the headers that both the host and the kernels include, whose names end in -args.h. They hold plain
 * structs, enumerations and numbers, in the types that have one size and alignment on both sides: int, float
 * and GLib's fixed widths. */
#pragma once

#ifdef __OPENCL_VERSION__
typedef uchar guint8;
typedef ushort guint16;
typedef int gint32;
typedef uint guint32;
typedef long gint64;
typedef ulong guint64;
#else
#include <glib.h>
#endif
