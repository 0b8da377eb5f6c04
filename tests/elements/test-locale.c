/* The decimal mark is a point, whatever locale the application has adopted. */
#include "support/filters.h"
#include <locale.h>

enum {
    EXIT_SKIPPED = 77
};

static const char comma_locale[] = "de_DE.UTF-8";

GST_START_TEST(a_decimal_comma_changes_nothing)
{
    const Filter *filter = filter_get(__i__);
    g_autoptr(Picture) input = picture_noise(filter_usual_format(filter), 40, 24);
    /* The comma comes first, so that the kernels are built under it. */
    fail_unless(setlocale(LC_ALL, comma_locale));
    g_autoptr(Picture) got = through(input, filter->description, filter->output);
    fail_unless(setlocale(LC_ALL, "C"));
    g_autoptr(Picture) want = through(input, filter->description, filter->output);
    assert_near(got, want, 0, comma_locale);
}
GST_END_TEST

GST_START_TEST(the_report_is_still_json)
{
    fail_unless(setlocale(LC_ALL, comma_locale));
    g_autoptr(GstElement) pipeline = pipeline_new(
        "videotestsrc num-buffers=20 ! clbench silent=true location=$DIR/report.json ! fakesink");
    pipeline_run(pipeline);
    g_autofree char *report = scratch_read("report.json");
    fail_unless(g_regex_match_simple("\"seconds\": *[0-9]+[.e]", report, 0, 0), "%s", report);
    fail_if(g_regex_match_simple(": *[0-9]+,[0-9]", report, 0, 0), "%s", report);
}
GST_END_TEST

static void fill(TCase *tcase, int index)
{
    tcase_add_filter_test(tcase, a_decimal_comma_changes_nothing, index);
}

int main(int argc, char **argv)
{
    if (!setlocale(LC_NUMERIC, comma_locale)) {
        g_print("Skipped: the locale %s is not installed\n", comma_locale);
        return EXIT_SKIPPED;
    }
    gst_check_init(&argc, &argv);
    Suite *suite = suite_for_filters("locale", fill);
    tcase_add_test(suite_add_case(suite, "clbench"), the_report_is_still_json);
    return gst_check_run_suite(suite, "locale", __FILE__);
}
