/* A camera that is not held square to the page makes its lines fan out. No turn mends that: the
 * rules of a table stay slanted, and are then read as digits. */
#include "agents/inside/reader/flatten_keystone.h"

#include <math.h>
#include <stdbool.h>

#include "agents/inside/reader/flatten.h"

static const float CONFIDENCE_MIN = 3; /* Leptonica's, in a slant */
static const float SLOPE_MIN = 0.006F; /* a third of a degree: less does no harm */
static const float SLOPE_MAX = 0.2F;   /* eleven degrees: more is taken for a wrong measurement */

/* In pixels. */
enum {
    LENGTH_MIN = 6 * FLATTEN_LETTER, /* a slope cannot be measured over less */
    THICKNESS_MAX = 16,              /* of a rule, once it is thickened; a line of print is more */
};

/* In Leptonica's notation: thicken by 7 pixels, so that a slanted rule has long level runs, and
 * then keep only the runs of 73 pixels, which is three letters. */
static const char KEEP_LONG_LINES[] = "d1.7 + o73.1";

/* The slopes of lines that run across, at the picture's top and at its bottom. */
struct fan {
    float top, bottom;
};

/* One line, or one band of lines. A slope above zero goes down to the right. */
struct slant {
    float y, slope;
};

static float steepest_of(struct fan fan)
{
    return fmaxf(fabsf(fan.top), fabsf(fan.bottom));
}

static bool is_level(struct fan fan)
{
    return fan.top == 0 && fan.bottom == 0;
}

/* Level, unless the two lie far enough apart and one of them plainly slants. */
static struct fan fan_through(struct slant upper, struct slant lower, int height)
{
    const struct fan level = { 0 };
    float apart = lower.y - upper.y;
    float steeper = fmaxf(fabsf(upper.slope), fabsf(lower.slope));
    if (apart < LENGTH_MIN || steeper < SLOPE_MIN)
        return level;
    float change_per_pixel = (lower.slope - upper.slope) / apart;
    struct fan fan = { .top = upper.slope - change_per_pixel * upper.y };
    fan.bottom = fan.top + change_per_pixel * (float)height;
    if (steepest_of(fan) < SLOPE_MAX)
        return fan;
    return level;
}

/* False if the band has no lines that show it. */
static bool slant_of_band(PIX *ink, int top, int height, struct slant *slant)
{
    /* Leptonica sweeps through the angles on a reduced copy, and then searches near the best. The
     * page has been turned level already, so the range is small. */
    enum { SWEEP_REDUCTION = 4, SEARCH_REDUCTION = 2 };
    enum { SWEEP_CENTRE = 0, SWEEP_RANGE = 6 }; /* in degrees, as the steps are */
    static const float SWEEP_STEP = 0.5F;
    static const float SEARCH_STEP = 0.02F;
    BOX *box = boxCreate(0, top, pixGetWidth(ink), height);
    PIX *band = pixClipRectangle(ink, box, NULL);
    float degrees = 0;
    float confidence = 0;
    float x = 0;
    *slant = (struct slant){ 0 };
    if (band != NULL) {
        pixFindSkewSweepAndSearchScorePivot(band, &degrees, &confidence, NULL, SWEEP_REDUCTION,
                                            SEARCH_REDUCTION, SWEEP_CENTRE, SWEEP_RANGE, SWEEP_STEP,
                                            SEARCH_STEP, L_SHEAR_ABOUT_CENTER);
        pixCentroid(band, NULL, NULL, &x, &slant->y);
    }
    pixDestroy(&band);
    boxDestroy(&box);
    slant->y += (float)top;
    slant->slope = -tanf(degrees * (float)M_PI / 180);
    return confidence >= CONFIDENCE_MIN;
}

/* From the upper and the lower half of the print. */
static struct fan fan_of_rows(PIX *ink)
{
    float x = 0;
    float middle = 0;
    pixCentroid(ink, NULL, NULL, &x, &middle);
    int height = pixGetHeight(ink);
    struct slant upper, lower;
    if (!slant_of_band(ink, 0, (int)middle, &upper))
        return (struct fan){ 0 };
    if (!slant_of_band(ink, (int)middle, height - (int)middle, &lower))
        return (struct fan){ 0 };
    return fan_through(upper, lower, height);
}

struct point {
    float x, y;
};

/* The middle of the ink in an upright strip of the shape, measured from the strip's corner. */
static struct point middle_of_strip(PIX *shape, int left, int width)
{
    struct point middle = { 0 };
    BOX *box = boxCreate(left, 0, width, pixGetHeight(shape));
    PIX *strip = pixClipRectangle(shape, box, NULL);
    pixCentroid(strip, NULL, NULL, &middle.x, &middle.y);
    pixDestroy(&strip);
    boxDestroy(&box);
    return middle;
}

/* From the middle of the shape's left half to that of its right half. */
static float slope_of_rule(PIX *rule)
{
    int half = pixGetWidth(rule) / 2;
    struct point left = middle_of_strip(rule, 0, half);
    struct point right = middle_of_strip(rule, half, half);
    right.x += (float)half;
    return (right.y - left.y) / (right.x - left.x);
}

/* Only the outermost rules are trusted to show which way is down, since letters may lean. The
 * picture is turned clockwise for this, so `top` is its left side. */
static struct fan fan_of_columns(PIX *ink)
{
    PIX *turned = pixRotateOrth(ink, 1);
    PIX *long_lines = pixMorphSequence(turned, KEEP_LONG_LINES, 0);
    PIXA *rules = NULL;
    BOXA *boxes = pixConnComp(long_lines, &rules, JOINED_BY_CORNERS);
    struct slant first = { .y = INFINITY };
    struct slant last = { .y = -INFINITY };
    for (int i = 0; i < boxaGetCount(boxes); i++) {
        l_int32 top, width, height;
        boxaGetBoxGeometry(boxes, i, NULL, &top, &width, &height);
        PIX *rule = pixaGetPix(rules, i, L_CLONE);
        l_int32 area = 0;
        pixCountPixels(rule, &area, NULL);
        if (width >= LENGTH_MIN && area / width <= THICKNESS_MAX) {
            struct slant slant = { (float)top + (float)height / 2, slope_of_rule(rule) };
            if (slant.y < first.y)
                first = slant;
            if (slant.y > last.y)
                last = slant;
        }
        pixDestroy(&rule);
    }
    boxaDestroy(&boxes);
    pixaDestroy(&rules);
    pixDestroy(&long_lines);
    pixDestroy(&turned);
    return fan_through(first, last, pixGetWidth(ink));
}

/* Notes where a corner should be, and where its slanted row and column have taken it. `offset` is
 * from the middle of the picture. */
static void add_corner(PTA *wanted, PTA *found, struct point middle, struct point offset,
                       float row_slope, float column_slope)
{
    float x = middle.x + offset.x;
    float y = middle.y + offset.y;
    ptaAddPt(wanted, x, y);
    ptaAddPt(found, x - offset.y * column_slope, y + offset.x * row_slope);
}

PIX *flatten_keystone(PIX *grey, PIX *ink)
{
    struct fan rows = fan_of_rows(ink);
    struct fan columns = fan_of_columns(ink);
    if (is_level(rows) && is_level(columns))
        return pixClone(grey);
    float half_width = (float)pixGetWidth(grey) / 2;
    float half_height = (float)pixGetHeight(grey) / 2;
    /* The margin keeps what is moved outwards from being cut off. */
    float steepest = fmaxf(steepest_of(rows), steepest_of(columns));
    int margin = (int)(steepest * fmaxf(half_width, half_height));
    struct point middle = { (float)margin + half_width, (float)margin + half_height };

    enum { CORNERS = 4 };
    struct point top_left = { -half_width, -half_height };
    struct point top_right = { half_width, -half_height };
    struct point bottom_left = { -half_width, half_height };
    struct point bottom_right = { half_width, half_height };
    float left_slope = columns.top;
    float right_slope = columns.bottom;
    PTA *found = ptaCreate(CORNERS);
    PTA *wanted = ptaCreate(CORNERS);
    add_corner(wanted, found, middle, top_left, rows.top, left_slope);
    add_corner(wanted, found, middle, top_right, rows.top, right_slope);
    add_corner(wanted, found, middle, bottom_left, rows.bottom, left_slope);
    add_corner(wanted, found, middle, bottom_right, rows.bottom, right_slope);

    PIX *padded = pixAddBorder(grey, margin, FLATTEN_WHITE);
    PIX *square = pixProjectivePtaGray(padded, wanted, found, FLATTEN_WHITE);
    pixDestroy(&padded);
    ptaDestroy(&wanted);
    ptaDestroy(&found);
    return square;
}
