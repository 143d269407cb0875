/* A camera that is not held square to the page makes its lines fan out. No turn mends that: the
 * rules of a table stay slanted, and are then read as digits. */
#include "agents/inside/reader/flatten_keystone.h"

#include <math.h>
#include <stdbool.h>

#include "agents/inside/reader/flatten.h"

#define SURE 3.0F        /* Leptonica's confidence in a slant */
#define SLOPE_MIN 0.006F /* a third of a degree */
#define SLOPE_MAX 0.2F

enum { LENGTH_MIN = 6 * FLATTEN_LETTER, THICKNESS_MAX = 16 };

/* The slopes of lines that run across, at the picture's top and at its bottom. */
struct fan {
    float top, bottom;
};

/* One line, or one band of lines. A slope above zero goes down to the right. */
struct slant {
    float y, slope;
};

/* Level, unless the two lie far enough apart and one of them plainly slants. */
static struct fan fan_through(struct slant upper, struct slant lower, int height)
{
    const struct fan level = { 0 };
    float apart = lower.y - upper.y;
    if (apart < LENGTH_MIN || fmaxf(fabsf(upper.slope), fabsf(lower.slope)) < SLOPE_MIN)
        return level;
    float change = (lower.slope - upper.slope) / apart;
    struct fan fan = { .top = upper.slope - change * upper.y };
    fan.bottom = fan.top + change * (float)height;
    return fmaxf(fabsf(fan.top), fabsf(fan.bottom)) < SLOPE_MAX ? fan : level;
}

static bool slant_of_band(PIX *ink, int top, int height, struct slant *slant)
{
    BOX *box = boxCreate(0, top, pixGetWidth(ink), height);
    PIX *band = pixClipRectangle(ink, box, NULL);
    float degrees = 0;
    float confidence = 0;
    float x = 0;
    *slant = (struct slant){ 0 };
    if (band != NULL) {
        pixFindSkewSweepAndSearchScorePivot(band, &degrees, &confidence, NULL, 4, 2, 0, 6, 0.5F,
                                            0.02F, L_SHEAR_ABOUT_CENTER);
        pixCentroid(band, NULL, NULL, &x, &slant->y);
    }
    pixDestroy(&band);
    boxDestroy(&box);
    slant->y += (float)top;
    slant->slope = -tanf(degrees * (float)M_PI / 180);
    return confidence >= SURE;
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

/* From the middle of the shape's left half to that of its right half. */
static float slope_of_rule(PIX *rule)
{
    float x[2] = { 0 };
    float y[2] = { 0 };
    int half = pixGetWidth(rule) / 2;
    for (int side = 0; side < 2; side++) {
        BOX *box = boxCreate(side * half, 0, half, pixGetHeight(rule));
        PIX *part = pixClipRectangle(rule, box, NULL);
        pixCentroid(part, NULL, NULL, &x[side], &y[side]);
        pixDestroy(&part);
        boxDestroy(&box);
    }
    return (y[1] - y[0]) / ((float)half + x[1] - x[0]);
}

/* Only the outermost rules are trusted to show which way is down, since letters may lean. The
 * picture is turned clockwise for this, so `top` is its left side. */
static struct fan fan_of_columns(PIX *ink)
{
    PIX *turned = pixRotateOrth(ink, 1);
    PIX *long_lines = pixMorphSequence(turned, "d1.7 + o73.1", 0);
    PIXA *rules = NULL;
    BOXA *boxes = pixConnComp(long_lines, &rules, 8);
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

PIX *flatten_keystone(PIX *grey, PIX *ink)
{
    struct fan rows = fan_of_rows(ink);
    struct fan columns = fan_of_columns(ink);
    if (rows.top == 0 && rows.bottom == 0 && columns.top == 0 && columns.bottom == 0)
        return pixClone(grey);
    float half_width = (float)pixGetWidth(grey) / 2;
    float half_height = (float)pixGetHeight(grey) / 2;
    /* The margin keeps what is moved outwards from being cut off. */
    float steepest = fmaxf(fmaxf(fabsf(rows.top), fabsf(rows.bottom)),
                           fmaxf(fabsf(columns.top), fabsf(columns.bottom)));
    int margin = (int)(steepest * fmaxf(half_width, half_height));
    PTA *found = ptaCreate(4);
    PTA *wanted = ptaCreate(4);
    for (int corner = 0; corner < 4; corner++) {
        bool is_left = corner % 2 == 0;
        bool is_top = corner < 2;
        float right = is_left ? -half_width : half_width;
        float down = is_top ? -half_height : half_height;
        float x = (float)margin + half_width + right;
        float y = (float)margin + half_height + down;
        ptaAddPt(wanted, x, y);
        x -= down * (is_left ? columns.top : columns.bottom);
        y += right * (is_top ? rows.top : rows.bottom);
        ptaAddPt(found, x, y);
    }
    PIX *padded = pixAddBorder(grey, margin, 255);
    PIX *square = pixProjectivePtaGray(padded, wanted, found, 255);
    pixDestroy(&padded);
    ptaDestroy(&wanted);
    ptaDestroy(&found);
    return square;
}
