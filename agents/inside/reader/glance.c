/* Writing is a row of marks of about one size, each of which stands out from an even ground. Leaves
 * and gravel have many marks, but no even ground. */
#include "agents/inside/reader/glance.h"

#include <leptonica/allheaders.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "agents/inside/reader/reading.h"
#include "base/files.h"

/* In pixels, or in the 256 levels of grey. */
enum {
    SIDE_MIN = 1000, /* a picture is reduced, but not below this: small print must survive */
    TILE = 7,        /* a pixel is judged dark or light within three of these each way */
    CONTRAST_MIN = 16,
    MARK_MIN = 5,
    MARK_MAX = 64, /* larger letters are found in a smaller copy */
    WORD_MAX = 400,
    MARKS_MAX = 1500, /* as many as this are worth reading, in a row or not */
    LETTERS_MIN = 4,  /* OCR keeps no fewer */
};

/* A letter, or a word whose letters have run together. */
struct mark {
    int x, y, width, height;
    double ink, ground;
};

/* The picture at one size, with its dark or its light marks. */
struct layer {
    PIX *grey;
    PIX *ink;
    PIX *blur; /* the ink with its soft edge */
};

static l_uint32 *row_of(PIX *picture, int y)
{
    return pixGetData(picture) + (ptrdiff_t)y * pixGetWpl(picture);
}

/* Nothing can be said of a picture that Leptonica has no memory for. */
static PIX *need(PIX *picture)
{
    if (picture == NULL)
        exit(1);
    return picture;
}

static bool stands_on_even_ground(const struct layer *layer, struct mark *mark)
{
    const double unevenness_max = 0.15; /* of the contrast */
    int margin = 3 + L_MIN(mark->width, mark->height) / 4;
    int right = L_MIN(mark->x + mark->width + margin, pixGetWidth(layer->grey));
    int bottom = L_MIN(mark->y + mark->height + margin, pixGetHeight(layer->grey));
    double ink_sum = 0;
    double ink_count = 0;
    double ground_sum = 0;
    double ground_squares = 0;
    double ground_count = 0;
    for (int y = L_MAX(mark->y - margin, 0); y < bottom; y++) {
        l_uint32 *grey = row_of(layer->grey, y);
        l_uint32 *ink = row_of(layer->ink, y);
        l_uint32 *blur = row_of(layer->blur, y);
        for (int x = L_MAX(mark->x - margin, 0); x < right; x++) {
            double level = GET_DATA_BYTE(grey, x);
            if (GET_DATA_BIT(ink, x)) {
                ink_sum += level;
                ink_count++;
            } else if (!GET_DATA_BIT(blur, x)) {
                ground_sum += level;
                ground_squares += level * level;
                ground_count++;
            }
        }
    }
    if (ground_count * 3 < ink_count)
        return false;
    mark->ink = ink_sum / ink_count;
    mark->ground = ground_sum / ground_count;
    double spread = sqrt(fmax(ground_squares / ground_count - mark->ground * mark->ground, 0));
    return spread <= unevenness_max * fabs(mark->ground - mark->ink);
}

/* A mark as one who reads in some direction sees it. */
struct extent {
    int start, length, top, height;
};

static struct extent extent_of(const struct mark *mark, bool sideways)
{
    if (sideways)
        return (struct extent){ mark->y, mark->height, mark->x, mark->width };
    return (struct extent){ mark->x, mark->width, mark->y, mark->height };
}

static bool follows(const struct mark *first, const struct mark *second, bool sideways)
{
    struct extent one = extent_of(first, sideways);
    struct extent other = extent_of(second, sideways);
    int lower = L_MIN(one.height, other.height);
    int taller = L_MAX(one.height, other.height);
    int gap = other.start - (one.start + one.length);
    int shared = L_MIN(one.top + one.height, other.top + other.height) - L_MAX(one.top, other.top);
    if (other.start <= one.start || gap > taller * 5 / 4 || gap < -taller / 3)
        return false;
    if (lower < MARK_MIN || taller > 2 * lower || shared * 2 < lower)
        return false;
    return fabs(first->ground - second->ground) < fabs(first->ground - first->ink) / 2;
}

/* A long mark may be a word, or a twig. It counts for two letters at most. */
static int letters_in(const struct mark *mark, bool sideways)
{
    struct extent extent = extent_of(mark, sideways);
    return extent.length * 2 >= extent.height * 3 ? 2 : 1;
}

static bool has_row(const struct mark *marks, int count, bool sideways)
{
    /* The most letters in a row that ends at each mark. A pass makes each row one mark longer. */
    int letters[MARKS_MAX];
    for (int i = 0; i < count; i++)
        letters[i] = letters_in(&marks[i], sideways);
    for (int pass = 1; pass < LETTERS_MIN; pass++) {
        for (int i = 0; i < count; i++) {
            for (int j = 0; j < count; j++)
                if (follows(&marks[j], &marks[i], sideways))
                    letters[i] = L_MAX(letters[i], letters[j] + letters_in(&marks[i], sideways));
            if (letters[i] >= LETTERS_MIN)
                return true;
        }
    }
    return false;
}

static bool layer_has_writing(const struct layer *layer)
{
    static struct mark marks[MARKS_MAX];
    BOXA *boxes = pixConnCompBB(layer->ink, 8);
    if (boxes == NULL)
        return true;
    int count = 0;
    for (int i = 0; i < boxaGetCount(boxes) && count < MARKS_MAX; i++) {
        struct mark mark = { 0 };
        boxaGetBoxGeometry(boxes, i, &mark.x, &mark.y, &mark.width, &mark.height);
        int longer = L_MAX(mark.width, mark.height);
        int shorter = L_MIN(mark.width, mark.height);
        bool fits = longer >= MARK_MIN && longer <= WORD_MAX && shorter <= MARK_MAX;
        if (fits && stands_on_even_ground(layer, &mark))
            marks[count++] = mark;
    }
    boxaDestroy(&boxes);
    return count == MARKS_MAX || has_row(marks, count, false) || has_row(marks, count, true);
}

/* For each tile, the darkest or the lightest level in it and in the tiles around it. */
static PIX *extremes_of(PIX *grey, int which)
{
    PIX *tiles = need(pixScaleGrayMinMax(grey, TILE, TILE, which));
    PIX *extremes = which == L_CHOOSE_MIN ? pixErodeGray(tiles, 3, 3) : pixDilateGray(tiles, 3, 3);
    pixDestroy(&tiles);
    return need(extremes);
}

/* Each pixel is set against the darkest and the lightest near it, so shadows do not matter. */
static void find_ink(PIX *grey, PIX *dark, PIX *light)
{
    PIX *darkest = extremes_of(grey, L_CHOOSE_MIN);
    PIX *lightest = extremes_of(grey, L_CHOOSE_MAX);
    int width = L_MIN(pixGetWidth(grey), pixGetWidth(darkest) * TILE);
    int height = L_MIN(pixGetHeight(grey), pixGetHeight(darkest) * TILE);
    for (int y = 0; y < height; y++) {
        l_uint32 *levels = row_of(grey, y);
        l_uint32 *lows = row_of(darkest, y / TILE);
        l_uint32 *highs = row_of(lightest, y / TILE);
        l_uint32 *dark_row = row_of(dark, y);
        l_uint32 *light_row = row_of(light, y);
        for (int x = 0; x < width; x++) {
            int low = GET_DATA_BYTE(lows, x / TILE);
            int high = GET_DATA_BYTE(highs, x / TILE);
            if (high - low < CONTRAST_MIN)
                continue;
            l_uint32 *side = 2 * GET_DATA_BYTE(levels, x) < low + high ? dark_row : light_row;
            SET_DATA_BIT(side, x);
        }
    }
    pixDestroy(&darkest);
    pixDestroy(&lightest);
}

static bool size_has_writing(PIX *grey)
{
    PIX *inks[2];
    for (size_t i = 0; i < COUNT(inks); i++)
        inks[i] = need(pixCreate(pixGetWidth(grey), pixGetHeight(grey), 1));
    find_ink(grey, inks[0], inks[1]);
    bool found = false;
    for (size_t i = 0; i < COUNT(inks); i++) {
        struct layer layer = { grey, inks[i], need(pixDilateBrick(NULL, inks[i], 3, 3)) };
        if (!found)
            found = layer_has_writing(&layer);
        pixDestroy(&layer.blur);
        pixDestroy(&layer.ink);
    }
    return found;
}

/* By the shorter side, so that a long receipt keeps its letters. */
static int reduction_for(int width, int height)
{
    int reduction = 1;
    while (reduction < 8 && L_MIN(width, height) / (2 * reduction) >= SIDE_MIN)
        reduction *= 2;
    return reduction;
}

/* NULL for a format that may have several pages, and for a picture that is damaged. */
static PIX *load_grey(struct slice bytes)
{
    const l_uint8 *data = (const l_uint8 *)bytes.ptr;
    l_int32 format = IFF_UNKNOWN, width = 0, height = 0;
    if (pixReadHeaderMem(data, bytes.len, &format, &width, &height, NULL, NULL, NULL) != 0)
        return NULL;
    if (format == IFF_PNG || format == IFF_WEBP || format == IFF_PNM) {
        /* These are not reduced: they are often screenshots, with letters of a few pixels. */
        PIX *picture = need(pixReadMem(data, bytes.len));
        PIX *opaque = need(pixRemoveAlpha(picture));
        return pixConvertTo8(opaque, false);
    }
    if (format != IFF_JFIF_JPEG)
        return NULL;
    /* JPEG can be decoded small and without its colours, which saves most of the time. */
    int reduction = reduction_for(width, height);
    PIX *small =
        need(pixReadMemJpeg(data, bytes.len, false, reduction, NULL, L_JPEG_READ_LUMINANCE));
    return pixConvertTo8(small, false);
}

int main(void)
{
    setMsgSeverity(L_SEVERITY_NONE);
    struct buf bytes = { 0 };
    struct error err;
    if (!fd_read_all(STDIN_FILENO, READING_INPUT_MAX, &bytes, &err))
        return 1;
    PIX *grey = need(load_grey(buf_slice(&bytes)));
    do {
        if (size_has_writing(grey))
            return 0;
        grey = need(pixScaleAreaMap(grey, 1.0F / 3, 1.0F / 3));
    } while (L_MIN(pixGetWidth(grey), pixGetHeight(grey)) > 3 * TILE);
    return GLANCE_NO_WRITING;
}
