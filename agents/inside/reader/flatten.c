#include "agents/inside/reader/flatten.h"

#include <leptonica/allheaders.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/reader/flatten_keystone.h"
#include "agents/inside/reader/reading.h"
#include "base/files.h"

enum {
    STROKE_MAX = FLATTEN_LETTER + 1, /* what is wider and taller than this is ground, and no ink */
    TRIAL_SIDE = 1600,               /* of the copy in which letters are measured */
    INK_GREY = 160,
    RULE_GREY = 190, /* a thin line is paler than print */
};

/* Takes the place of `*picture`. Leptonica gives NULL for a damaged one, and if memory runs out. */
static void replace(PIX **picture, PIX *changed)
{
    if (changed == NULL)
        exit(1);
    pixDestroy(picture);
    *picture = changed;
}

static PIX *load_grey(struct slice bytes, int page, bool *more)
{
    const l_uint8 *data = (const l_uint8 *)bytes.ptr;
    l_int32 format = IFF_UNKNOWN;
    PIX *picture = NULL;
    if (bytes.len < 12 || findFileFormatBuffer(data, &format) != 0)
        exit(1);
    if (L_FORMAT_IS_TIFF(format)) {
        l_int32 width, height, bits, samples;
        replace(&picture, pixReadMemTiff(data, bytes.len, page));
        *more = readHeaderMemTiff(data, bytes.len, page + 1, &width, &height, &bits, &samples, NULL,
                                  NULL, NULL) == 0;
    } else {
        replace(&picture, pixReadMem(data, bytes.len));
    }
    replace(&picture, pixRemoveColormap(picture, REMOVE_CMAP_BASED_ON_SRC));
    replace(&picture, pixRemoveAlpha(picture));
    replace(&picture, pixConvertTo8(picture, false));
    return picture;
}

/* The grey that this share of the pixels is darker than. */
static float grey_at_rank(PIX *grey, float rank)
{
    float level = 0;
    pixGetRankValueMasked(grey, NULL, 0, 0, 2, rank, &level, NULL);
    return level;
}

/* As a band is, and a word that a line joins up is not. */
static bool is_solid(PIX *shape, int stroke)
{
    PIX *core = pixOpenBrick(NULL, shape, stroke, stroke);
    l_int32 core_area = 0, area = 0;
    pixCountPixels(core, &core_area, NULL);
    pixCountPixels(shape, &area, NULL);
    pixDestroy(&core);
    return core_area * 5L > area * 3L;
}

/* `patch` is dark. Gives it with its holes filled, if they are light letters. Else NULL. */
static PIX *with_its_letters(PIX *patch, PIX *grey, int stroke)
{
    PIX *holes = pixHolesByFilling(patch, 4);
    PIX *whole = pixOr(NULL, patch, holes);
    PIX *light = pixThresholdToBinary(grey, 256);
    float ground = 0;
    float letters = 0;
    l_int32 hole_area = 0, patch_area = 0, none_wide = 0;
    pixCountPixels(holes, &hole_area, NULL);
    pixCountPixels(patch, &patch_area, NULL);
    bool fits = hole_area * 500L > patch_area && hole_area < 2L * patch_area;
    if (fits) {
        pixGetRankValueMasked(grey, patch, 0, 0, 1, 0.5F, &ground, NULL);
        pixGetRankValueMasked(grey, holes, 0, 0, 1, 0.9F, &letters, NULL);
        replace(&light, pixThresholdToBinary(grey, (int)(ground + letters) / 2));
        pixSubtract(light, holes, light);
        replace(&light, pixOpenBrick(NULL, light, stroke, stroke));
        pixZero(light, &none_wide); /* a receipt on a dark table is a hole too */
    }
    if (!none_wide || letters - ground < 70 || !is_solid(whole, stroke))
        pixDestroy(&whole);
    pixDestroy(&light);
    pixDestroy(&holes);
    return whole;
}

/* Light letters on a dark band, as in a table's headings, become dark on light. */
static void invert_dark_patches(PIX *grey, int stroke)
{
    float lightest = grey_at_rank(grey, 0.999F);
    PIX *dark = NULL;
    replace(&dark, pixThresholdToBinary(grey, (int)(0.62F * lightest)));
    replace(&dark, pixOpenBrick(NULL, dark, 3, 3));
    PIXA *patches = NULL;
    BOXA *boxes = pixConnComp(dark, &patches, 4);
    for (int i = 0; i < boxaGetCount(boxes); i++) {
        l_int32 x, y, width, height;
        boxaGetBoxGeometry(boxes, i, &x, &y, &width, &height);
        if (L_MIN(width, height) < stroke || L_MAX(width, height) < 3 * stroke)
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

/* Takes away what is dark and is smaller than `side` both across and down. */
static PIX *without_small_patches(PIX *grey, int side)
{
    PIX *across = NULL;
    PIX *down = NULL;
    replace(&across, pixCloseGray(grey, side | 1, 1));
    replace(&down, pixCloseGray(grey, 1, side | 1));
    pixMinOrMax(across, across, down, L_CHOOSE_MIN);
    pixDestroy(&down);
    return across;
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
    replace(&ground, pixCloseGray(ground, stroke | 1, stroke | 1));
    PIX *around = without_small_patches(ground, 2 * stroke);
    replace(&ground, pixRemoveBorder(ground, border));
    replace(&around, pixRemoveBorder(around, border));
    int width = pixGetWidth(grey);
    for (int y = 0; y < pixGetHeight(grey); y++) {
        l_uint32 *levels = pixGetData(grey) + (ptrdiff_t)y * pixGetWpl(grey);
        l_uint32 *grounds = pixGetData(ground) + (ptrdiff_t)y * pixGetWpl(ground);
        l_uint32 *arounds = pixGetData(around) + (ptrdiff_t)y * pixGetWpl(around);
        for (int x = 0; x < width; x++) {
            int level = GET_DATA_BYTE(levels, x);
            int paper = GET_DATA_BYTE(grounds, x);
            int wider_paper = GET_DATA_BYTE(arounds, x);
            if (paper * 3 < wider_paper)
                paper = wider_paper; /* a box that is filled in, which would come out hollow */
            int darker = 255 * (paper - level) / L_MAX(paper, 40); /* near black, all is grain */
            SET_DATA_BYTE(levels, x, (l_uint8)(255 - L_MAX(darker, 0)));
        }
    }
    pixDestroy(&around);
    pixDestroy(&ground);
}

static void even_out(PIX *grey, int stroke)
{
    invert_dark_patches(grey, stroke);
    divide_by_ground(grey, stroke);
    /* Faded print is darkened, but only as far as the darkest on the page allows. */
    int paper = (int)grey_at_rank(grey, 0.4F);
    int ink = L_MIN((int)grey_at_rank(grey, 0.0005F), paper - 45);
    if (ink >= 0)
        pixGammaTRC(grey, grey, 1, ink, paper - (paper - ink) / 12);
}

/* The usual size of what may be a letter, whichever way up it is; or 0 if there are too few. */
static float letter_size(PIX *ink)
{
    BOXA *boxes = pixConnCompBB(ink, 8);
    NUMA *sizes = numaCreate(0);
    for (int i = 0; i < boxaGetCount(boxes); i++) {
        l_int32 width, height;
        boxaGetBoxGeometry(boxes, i, NULL, NULL, &width, &height);
        int longer = L_MAX(width, height);
        if (longer >= 6 && L_MIN(width, height) * 2 >= longer)
            numaAddNumber(sizes, (float)longer);
    }
    float size = 0;
    if (numaGetCount(sizes) >= 3)
        numaGetMedian(sizes, &size);
    numaDestroy(&sizes);
    boxaDestroy(&boxes);
    return size;
}

/* In degrees, clockwise. The lines may run down the picture. */
static float turn_needed(PIX *ink)
{
    float best = 0;
    float surest = 2.5F;
    for (int turns = 0; turns < 2; turns++) {
        PIX *turned = pixRotateOrth(ink, turns);
        float angle = 0;
        float confidence = 0;
        pixFindSkewSweepAndSearchScorePivot(turned, &angle, &confidence, NULL, 2, 1, 0, 25, 1,
                                            0.02F, L_SHEAR_ABOUT_CENTER);
        if (confidence > surest) {
            best = angle;
            surest = confidence;
        }
        pixDestroy(&turned);
    }
    return best;
}

/* Tries the work on a small copy, to learn the size of the letters and their slant. */
static void measure(PIX *grey, float *scale, float *degrees)
{
    float area = (float)pixGetWidth(grey) * (float)pixGetHeight(grey);
    float reduction = fminf(TRIAL_SIDE / sqrtf(area), 1);
    PIX *trial = NULL;
    replace(&trial, pixScale(grey, reduction, reduction));
    int shorter = L_MIN(pixGetWidth(trial), pixGetHeight(trial));
    even_out(trial, L_MAX(shorter / 20, 15));
    replace(&trial, pixThresholdToBinary(trial, INK_GREY));
    float letter = letter_size(trial) / reduction;
    *scale = letter > 0 ? FLATTEN_LETTER / letter : 1;
    if (*scale > 0.7F && *scale < 1.3F)
        *scale = 1;
    *scale = fminf(fminf(*scale, 3), sqrtf(FLATTEN_PIXELS_MAX / area));
    *degrees = turn_needed(trial);
    pixDestroy(&trial);
}

static void straighten(PIX **grey, float degrees)
{
    if (fabsf(degrees) >= 0.1F)
        replace(grey, pixRotate(*grey, degrees * (float)M_PI / 180, L_ROTATE_AREA_MAP,
                                L_BRING_IN_WHITE, pixGetWidth(*grey), pixGetHeight(*grey)));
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
    if (argc < 2 || !fd_read_all(0, READING_INPUT_MAX, &bytes, &err))
        return 1;
    bool more = false;
    PIX *grey = load_grey(buf_slice(&bytes), (int)strtol(argv[1], NULL, 10), &more);
    if (L_MIN(pixGetWidth(grey), pixGetHeight(grey)) >= 8) {
        float scale, degrees;
        measure(grey, &scale, &degrees);
        replace(&grey, pixScaleGeneral(grey, scale, scale, 0, 0));
        even_out(grey, STROKE_MAX);
        if (argc == 2)
            straighten(&grey, degrees);
    }
    if (pixWriteStreamPnm(stdout, grey) != 0 || fflush(stdout) != 0)
        return 1;
    return more ? FLATTEN_MORE_PAGES : 0;
}
