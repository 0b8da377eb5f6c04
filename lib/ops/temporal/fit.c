/* A robust fit: random samples scored by MSAC (Torr and Zisserman, 2000), and then the best of them refined
 * by least squares with Tukey's weights. */
#include "core/params.h"
#include "math/matrix.h"
#include <climg/track.h>
#include <string.h>

enum {
    MOST_UNKNOWNS = 8,
    /* A sample of inliers is not always a good one, since its points may be close together. */
    LEAST_ATTEMPTS = 24,
    REFINEMENTS = 5,
};

#define CHANCE_OF_A_MISS 1e-3
/* Tukey's cut-off is 4.685 deviations, and the median length of a normal error in a plane is 1.177. */
#define CUTOFF_IN_MEDIANS (4.685 / 1.177)

typedef struct {
    double from[2], to[2];
} Pair;

/* The pairs are centred and scaled to about 1, which keeps the equations well conditioned. */
typedef struct {
    ClimgFitModel model;
    Pair *pairs;
    int count;
    double threshold;
} Problem;

/* Normal equations, with their right-hand side as the last column. */
typedef struct {
    int unknowns;
    double rows[MOST_UNKNOWNS][MOST_UNKNOWNS + 1];
} Equations;

static int sample_size(ClimgFitModel model)
{
    return model == CLIMG_FIT_SIMILARITY ? 2 : 4;
}

static void add_row(Equations *equations, const double *row, double weight)
{
    for (int i = 0; i < equations->unknowns; i++)
        for (int j = i; j <= equations->unknowns; j++)
            equations->rows[i][j] += weight * row[i] * row[j];
}

static void add_pair(Equations *equations, ClimgFitModel model, const Pair *pair, double weight)
{
    const double x = pair->from[0], y = pair->from[1], u = pair->to[0], v = pair->to[1];
    if (model == CLIMG_FIT_SIMILARITY) {
        add_row(equations, (double[]){x, -y, 1, 0, u}, weight);
        add_row(equations, (double[]){y, x, 0, 1, v}, weight);
    } else {
        add_row(equations, (double[]){x, y, 1, 0, 0, 0, -u * x, -u * y, u}, weight);
        add_row(equations, (double[]){0, 0, 0, x, y, 1, -v * x, -v * y, v}, weight);
    }
}

/* Gaussian elimination on the upper triangle. False if the points leave the transform open, or collapse it.
 */
static bool solve(Equations *equations, ClimgFitModel model, ClimgMatrix *matrix)
{
    const int n = equations->unknowns;
    double(*rows)[MOST_UNKNOWNS + 1] = equations->rows, h[MOST_UNKNOWNS] = {0};
    const double least_pivot = 1e-11 * rows[2][2]; /* which is the sum of the weights */
    for (int i = 0; i < n; i++) {
        if (!(rows[i][i] > least_pivot))
            return false;
        for (int below = i + 1; below < n; below++)
            for (int j = below; j <= n; j++)
                rows[below][j] -= rows[i][below] / rows[i][i] * rows[i][j];
    }
    for (int i = n - 1; i >= 0; i--) {
        h[i] = rows[i][n];
        for (int j = i + 1; j < n; j++)
            h[i] -= rows[i][j] * h[j];
        h[i] /= rows[i][i];
    }
    const ClimgMatrix found = model == CLIMG_FIT_SIMILARITY
                                  ? (ClimgMatrix){{{h[0], -h[1], h[2]}, {h[1], h[0], h[3]}, {0, 0, 1}}}
                                  : (ClimgMatrix){{{h[0], h[1], h[2]}, {h[3], h[4], h[5]}, {h[6], h[7], 1}}};
    ClimgMatrix inverse;
    if (fabs(found.m[0][0]) + fabs(found.m[0][1]) < 1e-9 || !climg_matrix_invert(found, &inverse))
        return false;
    *matrix = found;
    return true;
}

static double squared_error(const ClimgMatrix *matrix, const Pair *pair)
{
    double point[2] = {pair->from[0], pair->from[1]};
    if (!climg_matrix_project(*matrix, point))
        return INFINITY;
    const double dx = point[0] - pair->to[0], dy = point[1] - pair->to[1];
    return dx * dx + dy * dy;
}

/* Knuth's linear congruential generator. Seeding a GRand would take longer than most fits. */
static int random_below(guint64 *state, int end)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int)((*state >> 32) * end >> 32);
}

static bool fit_sample(const Problem *problem, guint64 *random, ClimgMatrix *matrix)
{
    Equations equations = {2 * sample_size(problem->model)};
    for (int i = 0; i < sample_size(problem->model); i++) {
        /* Shuffling each choice to the front keeps it from being drawn twice. */
        Pair *chosen = &problem->pairs[i + random_below(random, problem->count - i)];
        const Pair pair = *chosen;
        *chosen = problem->pairs[i];
        problem->pairs[i] = pair;
        add_pair(&equations, problem->model, &pair, 1);
    }
    return solve(&equations, problem->model, matrix);
}

static bool find_consensus(const Problem *problem, int attempts, ClimgMatrix *best)
{
    const double limit = problem->threshold * problem->threshold;
    double least_cost = INFINITY, needed = attempts;
    guint64 random = 1;
    for (int attempt = 0; attempt < attempts && attempt < MAX(needed, LEAST_ATTEMPTS); attempt++) {
        ClimgMatrix matrix;
        if (!fit_sample(problem, &random, &matrix))
            continue;
        double cost = 0, inliers = 0;
        for (int i = 0; i < problem->count && cost < least_cost; i++) {
            const double error = squared_error(&matrix, &problem->pairs[i]);
            cost += error < limit ? error : limit;
            inliers += error < limit;
        }
        if (cost < least_cost && inliers > 0) {
            least_cost = cost;
            *best = matrix;
            needed =
                log(CHANCE_OF_A_MISS) / log1p(-pow(inliers / problem->count, sample_size(problem->model)));
        }
    }
    return isfinite(least_cost);
}

/* The cut-off follows the inliers' own spread, so that something that moves slowly within the threshold is
 * left out too. Their median is taken from a histogram. */
static double squared_cutoff(const Problem *problem, const double *errors)
{
    enum {
        BINS = 64
    };
    int counts[BINS] = {0}, inliers = 0, bins = 0;
    for (int i = 0; i < problem->count; i++) {
        const double bin = sqrt(errors[i]) / problem->threshold * BINS;
        if (bin < BINS) {
            counts[(int)bin]++;
            inliers++;
        }
    }
    for (int below = 0; 2 * below < inliers;)
        below += counts[bins++];
    return pow(fmin(CUTOFF_IN_MEDIANS * bins / BINS, 1.5) * problem->threshold, 2);
}

static void refine(const Problem *problem, ClimgMatrix *matrix)
{
    double *errors = g_new(double, problem->count);
    for (int turn = 0; turn < REFINEMENTS; turn++) {
        for (int i = 0; i < problem->count; i++)
            errors[i] = squared_error(matrix, &problem->pairs[i]);
        const double cutoff = squared_cutoff(problem, errors);
        Equations equations = {2 * sample_size(problem->model)};
        for (int i = 0; i < problem->count; i++) {
            const Pair *pair = &problem->pairs[i];
            /* A homography's equations measure w times the distance. */
            const double w = matrix->m[2][0] * pair->from[0] + matrix->m[2][1] * pair->from[1] + 1;
            const double root_weight = (1 - errors[i] / cutoff) / w;
            if (errors[i] < cutoff)
                add_pair(&equations, problem->model, pair, root_weight * root_weight);
        }
        if (!solve(&equations, problem->model, matrix))
            break;
    }
    g_free(errors);
}

static Pair pair_at(const float *from, const float *to, gsize i)
{
    return (Pair){{from[2 * i], from[2 * i + 1]}, {to[2 * i], to[2 * i + 1]}};
}

/* Returns the scale, which both sets share so that a similarity stays one. */
static double normalise(Problem *problem, Pair *centre)
{
    double spread = 0;
    *centre = (Pair){0};
    for (int i = 0; i < problem->count; i++)
        for (int axis = 0; axis < 2; axis++) {
            centre->from[axis] += problem->pairs[i].from[axis] / problem->count;
            centre->to[axis] += problem->pairs[i].to[axis] / problem->count;
        }
    for (int i = 0; i < problem->count; i++)
        for (int axis = 0; axis < 2; axis++)
            spread += fabs(problem->pairs[i].from[axis] - centre->from[axis]) / problem->count;
    const double scale = spread > 0 ? 1 / spread : 1;
    for (int i = 0; i < problem->count; i++)
        for (int axis = 0; axis < 2; axis++) {
            problem->pairs[i].from[axis] = (problem->pairs[i].from[axis] - centre->from[axis]) * scale;
            problem->pairs[i].to[axis] = (problem->pairs[i].to[axis] - centre->to[axis]) * scale;
        }
    problem->threshold *= scale;
    return scale;
}

bool climg_fit_transform(const float *from, const float *to, int count, double matrix[9], guint8 *inliers,
                         const ClimgFitParams *params, GError **error)
{
    ClimgFitParams p = CLIMG_FIT_PARAMS_INIT;
    if (!climg_given(from, error) || !climg_given(to, error) || !climg_given(matrix, error) ||
        !climg_take_params(&p, params, error) ||
        !climg_check_enum((int)p.model, CLIMG_FIT_HOMOGRAPHY, "model", error) ||
        !climg_check_range(p.threshold, 1e-6, G_MAXFLOAT, "threshold", error) ||
        !climg_check_range(p.attempts, 1, 1000000, "attempts", error) ||
        !climg_check_range(count, sample_size(p.model), 1 << 24, "The count of points", error))
        return false;

    Pair *pairs = g_new(Pair, count);
    Problem problem = {p.model, pairs, 0, p.threshold};
    for (int i = 0; i < count; i++) {
        const Pair pair = pair_at(from, to, i);
        if (isfinite(pair.from[0] + pair.from[1] + pair.to[0] + pair.to[1]))
            pairs[problem.count++] = pair;
    }
    Pair centre;
    const double scale = normalise(&problem, &centre);
    ClimgMatrix fit;
    const bool is_found = problem.count >= sample_size(p.model) && find_consensus(&problem, p.attempts, &fit);
    if (is_found)
        refine(&problem, &fit);
    g_free(pairs);
    if (!is_found)
        return climg_invalid(error, "The points do not determine a %s",
                             p.model == CLIMG_FIT_SIMILARITY ? "similarity" : "homography");

    fit = climg_matrix_product(
        fit, climg_matrix_scaling(scale, -scale * centre.from[0], scale, -scale * centre.from[1]));
    fit = climg_matrix_product(climg_matrix_scaling(1 / scale, centre.to[0], 1 / scale, centre.to[1]), fit);
    memcpy(matrix, fit.m, sizeof fit.m);
    for (int i = 0; inliers && i < count; i++) {
        const Pair pair = pair_at(from, to, i);
        inliers[i] = squared_error(&fit, &pair) <= p.threshold * p.threshold;
    }
    return true;
}
