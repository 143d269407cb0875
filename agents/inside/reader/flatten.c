#include "agents/inside/reader/flatten.h"

#include <leptonica/allheaders.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agents/inside/reader/flatten_keystone.h"
#include "agents/inside/reader/reading.h"
#include "base/files.h"

/* In pixels. */
enum {
    STROKE_MAX = FLATTEN_LETTER + 1, /* what is wider and taller than this is ground, and no ink */
    TRIAL_SIDE = 1600,               /* of the copy in which letters are measured */
    SIDE_MIN = 8,                    /* a smaller picture is passed on as it is */
};

/* In greys, from 0 for black. */
enum {
    INK_GREY = 160,
    RULE_GREY = 190, /* a thin line is paler than print */
};

/* A rank is the share of the pixels that are darker than a grey. */
static const float MEDIAN_RANK = 0.5F;
static const float LIGHTEST_RANK = 0.999F;   /* short of 1, which a speck of glare would decide */
static const float DARKEST_RANK = 0.0005F;   /* likewise for a speck of dirt */
static const float PAPER_RANK = 0.4F;        /* ink covers less of a page than this */
static const float LIGHT_LETTER_RANK = 0.9F; /* the middle of a stroke, and not its blurred edge */

/* Takes the place of `*picture`. Leptonica gives NULL for a damaged one, and if memory runs out. */
static void replace(PIX **picture, PIX *changed)
{
    if (changed == NULL)
        exit(1);
    pixDestroy(picture);
    *picture = changed;
}

static bool tiff_has_page(const l_uint8 *data, size_t len, int page)
{
    l_int32 width, height, bits, samples;
    int failed =
        readHeaderMemTiff(data, len, page, &width, &height, &bits, &samples, NULL, NULL, NULL);
    return !failed;
}

static PIX *load_grey(struct slice bytes, int page, bool *more)
{
    enum { SIGNATURE_BYTES = 12 }; /* Leptonica reads so many to tell the format, unchecked */
    const l_uint8 *data = (const l_uint8 *)bytes.ptr;
    l_int32 format = IFF_UNKNOWN;
    PIX *picture = NULL;
    if (bytes.len < SIGNATURE_BYTES || findFileFormatBuffer(data, &format) != 0)
        exit(1);
    if (L_FORMAT_IS_TIFF(format)) {
        replace(&picture, pixReadMemTiff(data, bytes.len, page));
        *more = tiff_has_page(data, bytes.len, page + 1);
    } else {
        replace(&picture, pixReadMem(data, bytes.len));
    }
    replace(&picture, pixRemoveColormap(picture, REMOVE_CMAP_BASED_ON_SRC));
    replace(&picture, pixRemoveAlpha(picture));
    replace(&picture, pixConvertTo8(picture, false));
    return picture;
}

/* Of the whole picture, for which a sample of its pixels is enough. */
static float grey_at_rank(PIX *grey, float rank)
{
    enum { SAMPLE_STEP = 2 };
    float level = 0;
    pixGetRankValueMasked(grey, NULL, 0, 0, SAMPLE_STEP, rank, &level, NULL);
    return level;
}

static float grey_at_rank_within(PIX *grey, PIX *shape, float rank)
{
    enum { EVERY_PIXEL = 1 };
    float level = 0;
    pixGetRankValueMasked(grey, shape, 0, 0, EVERY_PIXEL, rank, &level, NULL);
    return level;
}

static long area_of(PIX *shape)
{
    l_int32 area = 0;
    pixCountPixels(shape, &area, NULL);
    return area;
}

/* Whether most of it is thicker than a stroke. A band is, and a word with a line under it is not.
 */
static bool is_solid(PIX *shape, int stroke)
{
    enum { CORE_PERCENT_MIN = 60 };
    PIX *core = pixOpenBrick(NULL, shape, stroke, stroke);
    long core_area = area_of(core);
    pixDestroy(&core);
    return core_area * 100 > area_of(shape) * CORE_PERCENT_MIN;
}

/* Whether the parts of the holes that are lighter than `level` are all as thin as strokes. */
static bool holes_are_thin(PIX *holes, PIX *grey, int level, int stroke)
{
    PIX *dark = NULL;
    replace(&dark, pixThresholdToBinary(grey, level));
    PIX *light = pixSubtract(NULL, holes, dark);
    replace(&light, pixOpenBrick(NULL, light, stroke, stroke)); /* leaves only what is thicker */
    l_int32 nothing_left = 0;
    pixZero(light, &nothing_left);
    pixDestroy(&light);
    pixDestroy(&dark);
    return nothing_left;
}

/* A receipt on a dark table is a hole in a dark patch too, and so is a speck of dust. */
static bool holes_are_letters(PIX *holes, PIX *patch, PIX *grey, int stroke)
{
    enum {
        PATCH_PER_HOLES_MAX = 500, /* by area: less than that is dust */
        HOLES_PER_PATCH_MAX = 2,   /* with more, the patch is a frame */
        LETTER_CONTRAST_MIN = 70,  /* in greys */
    };
    long hole_area = area_of(holes);
    long patch_area = area_of(patch);
    if (patch_area >= PATCH_PER_HOLES_MAX * hole_area)
        return false;
    if (hole_area >= HOLES_PER_PATCH_MAX * patch_area)
        return false;
    float ground = grey_at_rank_within(grey, patch, MEDIAN_RANK);
    float letters = grey_at_rank_within(grey, holes, LIGHT_LETTER_RANK);
    if (letters - ground < LETTER_CONTRAST_MIN)
        return false;
    int halfway = (int)(ground + letters) / 2;
    return holes_are_thin(holes, grey, halfway, stroke);
}

/* `patch` is dark. Gives it with its holes filled, if they are light letters. Else NULL. */
static PIX *with_its_letters(PIX *patch, PIX *grey, int stroke)
{
    PIX *holes = pixHolesByFilling(patch, JOINED_BY_SIDES);
    PIX *whole = pixOr(NULL, patch, holes);
    if (!holes_are_letters(holes, patch, grey, stroke) || !is_solid(whole, stroke))
        pixDestroy(&whole);
    pixDestroy(&holes);
    return whole;
}

/* Light letters on a dark band, as in a table's headings, become dark on light. */
static void invert_dark_patches(PIX *grey, int stroke)
{
    static const float BAND_BRIGHTNESS_MAX = 0.62F; /* as a share of the picture's lightest grey */
    enum {
        HAIRLINE = 3,        /* pixels: thinner lines are taken off, or they would join the bands */
        BAND_LENGTH_MIN = 3, /* in strokes */
    };
    float lightest = grey_at_rank(grey, LIGHTEST_RANK);
    PIX *dark = NULL;
    replace(&dark, pixThresholdToBinary(grey, (int)(BAND_BRIGHTNESS_MAX * lightest)));
    replace(&dark, pixOpenBrick(NULL, dark, HAIRLINE, HAIRLINE));
    PIXA *patches = NULL;
    BOXA *boxes = pixConnComp(dark, &patches, JOINED_BY_SIDES);
    for (int i = 0; i < boxaGetCount(boxes); i++) {
        l_int32 x, y, width, height;
        boxaGetBoxGeometry(boxes, i, &x, &y, &width, &height);
        if (L_MIN(width, height) < stroke || L_MAX(width, height) < BAND_LENGTH_MIN * stroke)
            continue;
        BOX *box = boxCreate(x, y, width, height);
        PIX *part = pixClipRectangle(grey, box, NULL);
        PIX *patch = pixaGetPix(patches, i, L_CLONE);
        PIX *whole = with_its_letters(patch, part, stroke);
        if (whole != NULL) {
            pixInvert(part, part);
            pixCombineMaskedGeneral(grey, part, whole, x, y);
        }
        pixDestroy(&whole);
        pixDestroy(&patch);
        pixDestroy(&part);
        boxDestroy(&box);
    }
    boxaDestroy(&boxes);
    pixaDestroy(&patches);
    pixDestroy(&dark);
}

/* Leptonica wants a size that has a middle pixel. */
static int made_odd(int size)
{
    return size | 1;
}

/* Takes away what is dark and is smaller than `side` both across and down. */
static PIX *without_small_patches(PIX *grey, int side)
{
    PIX *across = NULL;
    PIX *down = NULL;
    replace(&across, pixCloseGray(grey, made_odd(side), 1));
    replace(&down, pixCloseGray(grey, 1, made_odd(side)));
    pixMinOrMax(across, across, down, L_CHOOSE_MIN);
    pixDestroy(&down);
    return across;
}

/* What a pixel would be on white paper. `paper` is the ground at its place, and `wider_paper` the
 * ground further around it. */
static int level_on_white(int level, int paper, int wider_paper)
{
    enum {
        FILLED_BOX_DARKNESS = 3, /* times as dark as its surroundings, which no shadow is */
        PAPER_GREY_MIN = 40,     /* near black, dividing would only magnify the grain */
    };
    if (paper * FILLED_BOX_DARKNESS < wider_paper)
        paper = wider_paper; /* or a box that is filled in would come out hollow */
    int darkness = FLATTEN_WHITE * (paper - level) / L_MAX(paper, PAPER_GREY_MIN);
    return FLATTEN_WHITE - L_MAX(darkness, 0);
}

static l_uint32 *row_of(PIX *picture, int y)
{
    return pixGetData(picture) + (ptrdiff_t)y * pixGetWpl(picture);
}

/* Closing a picture wipes out its strokes and leaves the ground, with even a hard shadow's edge in
 * its place. Dividing by that takes away shadow, tint and highlighter alike. */
static void divide_by_ground(PIX *grey, int stroke)
{
    PIX *ground = NULL;
    replace(&ground, pixBlockconvGray(grey, NULL, 1, 1)); /* or grain would lighten it */
    /* A sliver of dark table at the picture's edge goes on beyond it, and is no stroke. */
    int border = 2 * stroke;
    replace(&ground, pixAddContinuedBorder(ground, border, border, border, border));
    replace(&ground, pixCloseGray(ground, made_odd(stroke), made_odd(stroke)));
    PIX *around = without_small_patches(ground, 2 * stroke);
    replace(&ground, pixRemoveBorder(ground, border));
    replace(&around, pixRemoveBorder(around, border));
    int width = pixGetWidth(grey);
    for (int y = 0; y < pixGetHeight(grey); y++) {
        l_uint32 *levels = row_of(grey, y);
        l_uint32 *grounds = row_of(ground, y);
        l_uint32 *arounds = row_of(around, y);
        for (int x = 0; x < width; x++) {
            int level = GET_DATA_BYTE(levels, x);
            int paper = GET_DATA_BYTE(grounds, x);
            int wider_paper = GET_DATA_BYTE(arounds, x);
            SET_DATA_BYTE(levels, x, (l_uint8)level_on_white(level, paper, wider_paper));
        }
    }
    pixDestroy(&around);
    pixDestroy(&ground);
}

/* Faded print is darkened, but only as far as the darkest on the page allows. */
static void stretch_contrast(PIX *grey)
{
    enum {
        INK_CONTRAST_MIN = 45, /* in greys, so that the grain of a blank page does not turn black */
        GRAIN_ONE_IN = 12,     /* the lightest twelfth, from paper to ink, becomes white */
        LINEAR = 1,            /* as a gamma */
    };
    int paper = (int)grey_at_rank(grey, PAPER_RANK);
    int darkest = (int)grey_at_rank(grey, DARKEST_RANK);
    int ink = L_MIN(darkest, paper - INK_CONTRAST_MIN);
    if (ink < 0)
        return;
    int grain = (paper - ink) / GRAIN_ONE_IN;
    pixGammaTRC(grey, grey, LINEAR, ink, paper - grain);
}

static void even_out(PIX *grey, int stroke)
{
    invert_dark_patches(grey, stroke);
    divide_by_ground(grey, stroke);
    stretch_contrast(grey);
}

/* The usual size of what may be a letter, whichever way up it is; or 0 if there are too few. */
static float letter_size(PIX *ink)
{
    enum {
        LETTER_PIXELS_MIN = 6, /* what is smaller is a dot or a speck */
        SLENDERNESS_MAX = 2,   /* length over width: what is more slender may be a line */
        LETTERS_MIN = 3,
    };
    BOXA *boxes = pixConnCompBB(ink, JOINED_BY_CORNERS);
    NUMA *sizes = numaCreate(0);
    for (int i = 0; i < boxaGetCount(boxes); i++) {
        l_int32 width, height;
        boxaGetBoxGeometry(boxes, i, NULL, NULL, &width, &height);
        int longer = L_MAX(width, height);
        int shorter = L_MIN(width, height);
        if (longer >= LETTER_PIXELS_MIN && longer <= SLENDERNESS_MAX * shorter)
            numaAddNumber(sizes, (float)longer);
    }
    float size = 0;
    if (numaGetCount(sizes) >= LETTERS_MIN)
        numaGetMedian(sizes, &size);
    numaDestroy(&sizes);
    boxaDestroy(&boxes);
    return size;
}

/* In degrees, clockwise. The lines may run down the picture, so it is also tried on its side. */
static float turn_needed(PIX *ink)
{
    /* Leptonica sweeps through the angles on a reduced copy, and then searches near the best. */
    enum { SWEEP_REDUCTION = 2, SEARCH_REDUCTION = 1 };
    enum { SWEEP_CENTRE = 0, SWEEP_RANGE = 25, SWEEP_STEP = 1 }; /* in degrees */
    static const float SEARCH_STEP = 0.02F;
    static const float CONFIDENCE_MIN = 2.5F; /* with less, the picture is left as it lies */
    float best = 0;
    float surest = CONFIDENCE_MIN;
    for (int quarter_turns = 0; quarter_turns <= 1; quarter_turns++) {
        PIX *turned = pixRotateOrth(ink, quarter_turns);
        float angle = 0;
        float confidence = 0;
        pixFindSkewSweepAndSearchScorePivot(turned, &angle, &confidence, NULL, SWEEP_REDUCTION,
                                            SEARCH_REDUCTION, SWEEP_CENTRE, SWEEP_RANGE, SWEEP_STEP,
                                            SEARCH_STEP, L_SHEAR_ABOUT_CENTER);
        if (confidence > surest) {
            best = angle;
            surest = confidence;
        }
        pixDestroy(&turned);
    }
    return best;
}

/* What brings letters of this size, or of none, near to FLATTEN_LETTER. Both are in pixels. */
static float scale_needed(float letter, float area)
{
    /* Scaling blurs, so it is left out where it would change little. */
    static const float NEAR_ENOUGH_FROM = 0.7F;
    static const float NEAR_ENOUGH_TO = 1.3F;
    static const float SCALE_MAX = 3; /* smaller print has no detail left to bring out */
    float scale = 1;
    if (letter > 0)
        scale = FLATTEN_LETTER / letter;
    if (scale > NEAR_ENOUGH_FROM && scale < NEAR_ENOUGH_TO)
        scale = 1;
    scale = fminf(scale, SCALE_MAX);
    float largest_that_fits = sqrtf(FLATTEN_PIXELS_MAX / area);
    return fminf(scale, largest_that_fits);
}

/* Tries the work on a small copy, to learn the size of the letters and their slant. */
static void measure(PIX *grey, float *scale, float *degrees)
{
    /* The size of the letters is not known yet, so their thickest stroke is a generous guess. */
    enum { STROKES_PER_SIDE = 20, STROKE_PIXELS_MIN = 15 };
    float area = (float)pixGetWidth(grey) * (float)pixGetHeight(grey);
    float reduction = fminf(TRIAL_SIDE / sqrtf(area), 1);
    PIX *trial = NULL;
    replace(&trial, pixScale(grey, reduction, reduction));
    int shorter = L_MIN(pixGetWidth(trial), pixGetHeight(trial));
    int stroke = L_MAX(shorter / STROKES_PER_SIDE, STROKE_PIXELS_MIN);
    even_out(trial, stroke);
    replace(&trial, pixThresholdToBinary(trial, INK_GREY));
    float letter = letter_size(trial) / reduction;
    *scale = scale_needed(letter, area);
    *degrees = turn_needed(trial);
    pixDestroy(&trial);
}

static void straighten(PIX **grey, float degrees)
{
    static const float DEGREES_MIN = 0.1F; /* a smaller turn would only blur */
    if (fabsf(degrees) >= DEGREES_MIN) {
        float radians = degrees * (float)M_PI / 180;
        replace(grey, pixRotate(*grey, radians, L_ROTATE_AREA_MAP, L_BRING_IN_WHITE,
                                pixGetWidth(*grey), pixGetHeight(*grey)));
    }
    PIX *ink = NULL;
    replace(&ink, pixThresholdToBinary(*grey, RULE_GREY));
    replace(grey, flatten_keystone(*grey, ink));
    pixDestroy(&ink);
}

int main(int argc, char **argv)
{
    setMsgSeverity(L_SEVERITY_NONE);
    struct buf bytes = { 0 };
    struct error err;
    if (argc < 2 || !fd_read_all(STDIN_FILENO, READING_INPUT_MAX, &bytes, &err))
        return 1;
    int page = (int)strtol(argv[1], NULL, 10);
    bool as_it_lies = argc > 2;
    bool more = false;
    PIX *grey = load_grey(buf_slice(&bytes), page, &more);
    if (L_MIN(pixGetWidth(grey), pixGetHeight(grey)) >= SIDE_MIN) {
        float scale, degrees;
        measure(grey, &scale, &degrees);
        replace(&grey, pixScaleGeneral(grey, scale, scale, 0, 0));
        even_out(grey, STROKE_MAX);
        if (!as_it_lies)
            straighten(&grey, degrees);
    }
    if (pixWriteStreamPnm(stdout, grey) != 0 || fflush(stdout) != 0)
        return 1;
    if (more)
        return FLATTEN_MORE_PAGES;
    return 0;
}
