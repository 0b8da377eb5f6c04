#pragma once

/* The major version is the library's soname, and goes up when programs must be built again. */
#define CLIMG_VERSION_MAJOR 1
#define CLIMG_VERSION_MINOR 0
#define CLIMG_VERSION_MICRO 0

/* Whether the headers are of this version or a later one. */
#define CLIMG_CHECK_VERSION(major, minor, micro)                                        \
    ((CLIMG_VERSION_MAJOR * 1000 + CLIMG_VERSION_MINOR) * 1000 + CLIMG_VERSION_MICRO >= \
     ((major)*1000 + (minor)) * 1000 + (micro))
