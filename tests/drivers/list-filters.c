/* Prints a line for each row of the table of filters: its name, formats and description, between tabs. */
#include "support/filters.h"

int main(int argc, char **argv)
{
    g_setenv("CLIMG_QUICK_TESTS", "1", TRUE); /* for the usual format and NV12 */
    gst_init(&argc, &argv);
    for (int i = 0; filter_name(i); i++) {
        const Filter *filter = filter_row(i);
        g_auto(GStrv) formats = filter_formats(filter);
        g_autofree char *list = g_strjoinv(" ", formats);
        g_print("%s\t%s\t%s%s%s\n", filter->name, list, filter->description,
                filter->output ? " ! video/x-raw," : "", filter->output ? filter->output : "");
    }
    return 0;
}
