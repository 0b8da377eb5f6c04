#include "ops/compose/areas.h"
#include "core/image.h"

Area climg_area_of(ClimgRegion box, int inset, Area picture)
{
    const Area area = {(int)CLAMP((gint64)box.x + inset, picture.left, picture.right),
                       (int)CLAMP((gint64)box.y + inset, picture.top, picture.bottom),
                       (int)CLAMP((gint64)box.x + box.width - inset, picture.left, picture.right),
                       (int)CLAMP((gint64)box.y + box.height - inset, picture.top, picture.bottom)};
    return climg_area_is_empty(area) ? (Area){0} : area;
}

Area climg_area_grow(Area area, const int step[2])
{
    return (Area){area.left - area.left % step[0], area.top - area.top % step[1],
                  climg_round_up(area.right, step[0]), climg_round_up(area.bottom, step[1])};
}

Area climg_area_shrink(Area area, const int step[2])
{
    return (Area){climg_round_up(area.left, step[0]), climg_round_up(area.top, step[1]),
                  area.right - area.right % step[0], area.bottom - area.bottom % step[1]};
}

Area climg_area_on_grid(Area area, ClimgGrid grid)
{
    return (Area){area.left / grid.step[0], area.top / grid.step[1],
                  climg_divide_up(area.right, grid.step[0]), climg_divide_up(area.bottom, grid.step[1])};
}

static Area bounds_of_both(Area a, Area b)
{
    if (climg_area_is_empty(a) || climg_area_is_empty(b))
        return climg_area_is_empty(a) ? b : a;
    return (Area){MIN(a.left, b.left), MIN(a.top, b.top), MAX(a.right, b.right), MAX(a.bottom, b.bottom)};
}

/* The first cover that meets the area leaves up to four pieces of it to the others. */
Area climg_area_uncovered(Area area, const Area *covers, int count)
{
    if (climg_area_is_empty(area))
        return (Area){0};
    for (int i = 0; i < count; i++) {
        const Area hidden = climg_area_intersect(area, covers[i]);
        if (climg_area_is_empty(hidden))
            continue;
        const Area pieces[] = {{area.left, area.top, area.right, hidden.top},
                               {area.left, hidden.bottom, area.right, area.bottom},
                               {area.left, hidden.top, hidden.left, hidden.bottom},
                               {hidden.right, hidden.top, area.right, hidden.bottom}};
        Area bounds = {0};
        for (gsize j = 0; j < G_N_ELEMENTS(pieces); j++)
            bounds = bounds_of_both(bounds, climg_area_uncovered(pieces[j], covers + i + 1, count - i - 1));
        return bounds;
    }
    return area;
}
