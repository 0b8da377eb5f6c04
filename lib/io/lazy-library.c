#include "io/lazy-library.h"
#include "core/error.h"
#include <dlfcn.h>

static char *load(const ClimgLazyLibrary *library)
{
    void *handle = NULL;
    for (const char *const *soname = library->sonames; *soname && !handle; soname++)
        handle = dlopen(*soname, RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        return g_strdup(dlerror());
    for (int i = 0; library->names[i]; i++)
        if (!(library->functions[i] = dlsym(handle, library->names[i])))
            return g_strdup(dlerror());
    return NULL;
}

bool climg_lazy_library_load(ClimgLazyLibrary *library, GError **error)
{
    if (g_once_init_enter(&library->once)) {
        library->failure = load(library);
        g_once_init_leave(&library->once, 1);
    }
    return !library->failure ||
           climg_fail(error, CLIMG_ERROR_NOT_BUILT, "its format needs a library that is missing: %s",
                      library->failure);
}
