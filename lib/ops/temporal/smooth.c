#include "ops/temporal/smooth.h"
#include <glib.h>
#include <math.h>

/* Weights, where following a target has 1. */
#define STARTING_AT_REST 10.0 /* or the first few shakes would be taken for a pan */
#define STAYING_IN_ROOM 100.0

#define MOST_PASSES 8

/* A row of a symmetric system with five diagonals: from the main diagonal to the right. */
typedef struct {
    double band[3], value;
} Row;

/* The penalty on second differences, for `count` unknowns. */
static void fill_rows(Row *rows, int count, double stiffness, bool starts_freely)
{
    const double taps[3] = {1, -2, 1};
    for (int i = 0; i < count; i++)
        rows[i] = (Row){0};
    for (int i = 0; i + 2 < count; i++)
        for (int a = 0; a < 3; a++)
            for (int b = a; b < 3; b++)
                rows[i + a].band[b - a] += stiffness * taps[a] * taps[b];
    if (starts_freely) {
        rows[0].band[0] += STARTING_AT_REST;
        rows[0].band[1] -= STARTING_AT_REST;
        rows[1].band[0] += STARTING_AT_REST;
    }
}

static void pull_towards(Row *row, double target, double weight)
{
    row->band[0] += weight;
    row->value += weight * target;
}

/* Gaussian elimination. The first `fixed` of the `solution` are given. */
static void solve(Row *rows, int fixed, int count, double *solution)
{
    for (int i = 0; i < count; i++)
        for (int a = 1; a < 3 && i + a < count; a++) {
            if (i < fixed) {
                rows[i + a].value -= rows[i].band[a] * solution[i];
                continue;
            }
            const double share = rows[i].band[a] / rows[i].band[0];
            for (int b = a; b < 3; b++)
                rows[i + a].band[b - a] -= share * rows[i].band[b];
            rows[i + a].value -= share * rows[i].value;
        }
    for (int i = count - 1; i >= fixed; i--) {
        double rest = rows[i].value;
        for (int a = 1; a < 3 && i + a < count; a++)
            rest -= rows[i].band[a] * solution[i + a];
        solution[i] = rest / rows[i].band[0];
    }
}

void climg_extrapolate(double *values, int known, int count, double stiffness)
{
    const int solved = known + 1;
    Row *rows = g_new0(Row, solved);
    double *trend = g_new0(double, solved);
    fill_rows(rows, solved, stiffness, true);
    for (int i = 0; i < known; i++)
        pull_towards(&rows[i], values[i], 1);
    solve(rows, 0, solved, trend);
    for (int i = known; i < count; i++)
        values[i] = trend[known] + (i - known) * (trend[known] - trend[known - 1]);
    g_free(rows);
    g_free(trend);
}

/* Newton's method on a cost that is quadratic in pieces: each pass pushes where the last one strayed. */
void climg_follow(const double *targets, const double *room, int count, double stiffness, bool starts_freely,
                  double *path)
{
    Row *rows = g_new0(Row, count);
    int *sides = g_new0(int, count);
    bool is_settled = false;
    for (int pass = 0; pass < MOST_PASSES && !is_settled; pass++) {
        fill_rows(rows, count, stiffness, starts_freely);
        for (int i = 2; i < count; i++) {
            pull_towards(&rows[i], targets[i], 1);
            if (sides[i])
                pull_towards(&rows[i], targets[i] + sides[i] * room[i], STAYING_IN_ROOM);
        }
        solve(rows, starts_freely ? 0 : 2, count, path);
        is_settled = true;
        for (int i = 2; i < count; i++) {
            const int side = (path[i] > targets[i] + room[i]) - (path[i] < targets[i] - room[i]);
            is_settled = is_settled && side == sides[i];
            sides[i] = side;
        }
    }
    g_free(rows);
    g_free(sides);
}
