/* A page's letters, as poppler gives them, made into words. */
#include <math.h>
#include <string.h>

#include "agents/inside/reader/drawn.h"
#include "agents/inside/reader/page_lines.h"
#include "agents/inside/reader/pdf_page.h"
#include "agents/inside/reader/symbols.h"
#include "base/utf8.h"

#define FAR 1e6 /* in points, beyond any page */

enum {
    FONTS_MAX = 256,
    LEADER_MIN = 6,      /* dots in a row */
    STRUCK_PART_MIN = 3, /* letters, where only a part of a word is struck out */
    STRUCK_PART_MAX = 24,
    SCRIPTS_WITHOUT_BARS = 0x590, /* from Hebrew on, a script may have a bar along its words */
};

/* A font is surely garbled with this many letters, and this many in a word, if enough of them stand
 * for nothing. */
enum { SURE_LETTERS_MIN = 4, SURE_WORD_MIN = 2, MEANINGLESS_MIN = 3 };
static const double MEANINGLESS_SHARE = 1.0 / 14;
/* It takes more letters to suspect one by its spelling: too few vowels, or mostly odd signs. */
enum { FONT_LETTERS_MIN = 12, FONT_WORD_MIN = 3, LATIN_LETTERS_MIN = 24 };
static const double VOWELS_SHARE = 0.2;
static const double ODD_SHARE = 0.5;

/* In heights of a letter. */
static const double LETTER_GAP_MAX = 0.15;  /* within a word */
static const double DIGIT_NARROWEST = 0.4;  /* that has room at its sides for a stroke */
static const double RAISED_BY = 0.25;       /* a power is raised by more than this... */
static const double RAISED_SIZE_MAX = 1.05; /* ...and is no larger than this */
/* A smaller digit, beside the size that the page is drawn for, has too few pixels to judge. */
static const double DIGIT_SIZE_MIN = 0.85;
/* How far beside a closed digit a stroke must reach, in pixels. */
static const double STROKE_OVERHANG = 0.5;
/* A line runs up or down if it goes this many times as far that way as across. */
static const double STEEP = 1.5;

/* What the words in one font look like. */
struct font {
    const char *name;
    const struct symbol_font *symbols;
    bool is_greek;
    size_t letters, words;
    size_t meaningless; /* letters that stand for no character */
    size_t odd;         /* words with a sign in a place where no language has one */
    size_t latin, vowels, accented;
};

struct letter {
    gunichar point;
    struct box box;
    struct font *font;
};

struct harvest {
    struct pdf_page *self;
    struct font fonts[FONTS_MAX];
    size_t font_count;
    struct font **font_of_word;
    size_t word_count;
};

/* In a PDF, "Wingdings 2" may be called "ABCDEF+Wingdings2-Regular". */
static const struct symbol_font *symbols_of(const char *name, struct arena *arena)
{
    const char *plus = strchr(name, '+');
    const char *family = plus != NULL ? plus + 1 : name;
    int len = (int)strcspn(family, "-,123");
    while (len > 0 && family[len - 1] == ' ')
        len--;
    const char *digit = strpbrk(family, "23");
    if (digit != NULL && g_str_has_prefix(family, "Wingdings"))
        return symbol_font_named(arena_printf(arena, "Wingdings %c", *digit));
    return symbol_font_named(arena_printf(arena, "%.*s", len, family));
}

static struct font *font_named(struct harvest *harvest, const char *name)
{
    for (size_t i = 0; i < harvest->font_count; i++)
        if (strcmp(harvest->fonts[i].name, name) == 0 || i == FONTS_MAX - 1)
            return &harvest->fonts[i];
    struct arena *arena = &harvest->self->page.arena;
    struct font *font = &harvest->fonts[harvest->font_count++];
    font->name = arena_strdup(arena, name);
    font->symbols = symbols_of(name, arena);
    font->is_greek = font->symbols != NULL && strstr(name, "Symbol") != NULL;
    return font;
}

static bool is_meaningless(gunichar point)
{
    GUnicodeType type = g_unichar_type(point);
    return point == UTF8_REPLACEMENT || type == G_UNICODE_CONTROL ||
           type == G_UNICODE_PRIVATE_USE || type == G_UNICODE_UNASSIGNED;
}

static void put_letter(struct buf *out, const struct letter *letter)
{
    gunichar point = letter->point;
    const struct symbol_font *symbols = letter->font->symbols;
    /* A PDF may have turned Symbol's bytes into characters already, but then never into these. */
    if (letter->font->is_greek && point <= 0xFF && !g_ascii_isalpha((char)point))
        symbols = NULL;
    bool is_symbol = symbols != NULL && point >= 0xF020 && point <= 0xF0FF;
    if (is_meaningless(point) && !is_symbol)
        point = UTF8_REPLACEMENT;
    if (point == U'μ' && letter->font->is_greek)
        point = U'µ';
    if (point == U'❏' || point == U'❐' || point == U'❑' || point == U'❒' || point == U'◻')
        point = U'☐';
    char bytes[8] = "";
    g_unichar_to_utf8(point, bytes);
    bool is_ligature = point >= 0xFB00 && point <= 0xFB06;
    char *text = is_ligature ? g_utf8_normalize(bytes, -1, G_NORMALIZE_NFKC) : g_strdup(bytes);
    symbols_put(out, symbols, slice_of(text));
    g_free(text);
}

/* A row of dots that leads the eye to a figure. Its dot often has no character. */
static bool is_leader(const struct letter *letters, size_t count)
{
    gunichar dot = letters[count - 1].point;
    for (size_t i = 1; i < count; i++)
        if (letters[i].point != dot)
            return false;
    return count >= LEADER_MIN && (dot == '.' || is_meaningless(dot));
}

static void weigh_word(const struct letter *letters, size_t count)
{
    struct font *font = letters[0].font;
    bool odd = false;
    if (is_leader(letters, count))
        return;
    for (size_t i = 0; i < count; i++) {
        gunichar point = letters[i].point;
        font->letters++;
        font->meaningless += is_meaningless(point);
        font->accented += point >= 0xA1 && point <= 0xFF;
        if (point >= 0x80 || point == 0)
            continue;
        font->latin += g_ascii_isalpha((char)point);
        font->vowels += strchr("aeiouyAEIOUY", (int)point) != NULL;
        bool goes_on = i + 1 < count && letters[i + 1].point != point;
        odd |= goes_on && strchr("!#%&<=>@\\^`{|}~", (int)point) != NULL;
    }
    font->words++;
    font->odd += odd;
}

static bool is_surely_garbled(const struct font *font)
{
    if (font->symbols != NULL || font->letters < SURE_WORD_MIN * font->words ||
        font->letters < SURE_LETTERS_MIN)
        return false; /* bullets, or the signs of a formula */
    return font->meaningless >= MEANINGLESS_MIN &&
           share(font->meaningless, font->letters) >= MEANINGLESS_SHARE;
}

/* Without a map, a font's letters come out as other letters. Codes and formulas look like that too,
 * so OCR has the last word. */
static bool may_be_garbled(const struct font *font)
{
    if (is_surely_garbled(font))
        return true;
    if (font->symbols != NULL || font->letters < FONT_LETTERS_MIN ||
        font->letters < FONT_WORD_MIN * font->words)
        return false;
    if (font->latin >= LATIN_LETTERS_MIN && share(font->vowels, font->latin) < VOWELS_SHARE)
        return true;
    return share(font->odd, font->words) > ODD_SHARE ||
           share(font->accented, font->letters) > ODD_SHARE;
}

static struct box box_around(const struct letter *letters, size_t count)
{
    struct box box = letters[0].box;
    for (size_t i = 1; i < count; i++)
        box = box_union(box, letters[i].box);
    return box;
}

static bool is_struck(const struct bitmap *bitmap, const struct letter *letters, size_t count,
                      int turns)
{
    size_t plain = 0;
    for (size_t i = 0; i < count; i++)
        plain += g_unichar_isalnum(letters[i].point) && letters[i].point < SCRIPTS_WITHOUT_BARS;
    if (bitmap->grey == NULL || plain == 0)
        return false;
    return drawn_stroke(bitmap, box_around(letters, count), turns % 2 != 0);
}

/* Some digits have nothing like a bar in the middle. The others have none that reaches their
 * edges, but for a 4, which cannot be told from one that is struck out. */
static bool is_struck_digit(const struct bitmap *bitmap, const struct letter *digit)
{
    struct box box = digit->box;
    double height = box_height(box);
    if (!g_unichar_isdigit(digit->point) || digit->point == '4' ||
        height < DIGIT_SIZE_MIN * PDF_LETTER)
        return false;
    if (box_width(box) < DIGIT_NARROWEST * height)
        return false; /* it may have no room at its sides */
    bool is_open = digit->point <= '3' || digit->point == '7';
    if (!is_open) {
        box.left -= STROKE_OVERHANG;
        box.right += STROKE_OVERHANG;
    }
    return drawn_bar(bitmap, box);
}

/* Raised figures are marked, or 10 to the 9th would read as 109. */
static bool starts_raised(const struct letter *before, const struct letter *letter)
{
    bool is_sign = letter->point == '-' || letter->point == U'−' || letter->point == '+';
    if (!g_unichar_isdigit(before->point) || !(is_sign || g_unichar_isdigit(letter->point)))
        return false;
    return letter->box.bottom < before->box.bottom - RAISED_BY * box_height(before->box) &&
           box_height(letter->box) < RAISED_SIZE_MAX * box_height(before->box);
}

static void add_word(struct harvest *harvest, const struct letter *letters, size_t count, int turns,
                     bool struck)
{
    struct page *page = &harvest->self->page;
    struct word word = { .box = box_around(letters, count), .turns = turns, .struck = struck };
    word.typewritten = strstr(letters[0].font->name, "Courier") != NULL;
    struct buf text = { 0 };
    const struct letter *tallest = letters;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && turns == 0 && starts_raised(&letters[i - 1], &letters[i]))
            buf_putc(&text, '^');
        put_letter(&text, &letters[i]);
        if (box_height(letters[i].box) > box_height(tallest->box))
            tallest = &letters[i];
    }
    if (turns == 0) {
        word.box.top = tallest->box.top;
        word.box.bottom = tallest->box.bottom;
    }
    word.text = arena_text(&page->arena, slice_trim(buf_slice(&text)));
    buf_free(&text);
    if (is_leader(letters, count))
        word.text = "...";
    if (word.text[0] == '\0' || !isfinite(box_width(word.box) + box_height(word.box)))
        return;
    weigh_word(letters, count);
    page_add(page, word);
    ARENA_PUSH(&page->arena, harvest->font_of_word, harvest->word_count, letters[0].font);
}

/* An old price may be struck out with the new one straight after it, so a word may be two. */
static void add_struck_or_not(struct harvest *harvest, const struct letter *letters, size_t count,
                              int turns)
{
    const struct bitmap *bitmap = &harvest->self->bitmap;
    if (count > 1 && is_struck(bitmap, letters, count, turns)) {
        add_word(harvest, letters, count, turns, true);
        return;
    }
    for (size_t part = MIN(count - 1, STRUCK_PART_MAX); part >= STRUCK_PART_MIN; part--) {
        bool at_start = is_struck(bitmap, letters, part, turns);
        if (!at_start && !is_struck(bitmap, letters + count - part, part, turns))
            continue;
        size_t first = at_start ? part : count - part;
        add_word(harvest, letters, first, turns, at_start);
        add_word(harvest, letters + first, count - first, turns, !at_start);
        return;
    }
    /* One letter may have a bar of its own, as an H has. It counts only among struck words. */
    const struct page *page = &harvest->self->page;
    const struct word *before = page->word_count > 0 ? &page->words[page->word_count - 1] : NULL;
    bool struck = false;
    if (count < STRUCK_PART_MIN && before != NULL && before->struck)
        struck = drawn_stroke(bitmap, box_union(before->box, box_around(letters, count)),
                              turns % 2 != 0);
    if (count == 1 && turns == 0 && bitmap->grey != NULL)
        struck |= is_struck_digit(bitmap, letters);
    add_word(harvest, letters, count, turns, struck);
}

static bool is_space(gunichar point)
{
    return point == ' ' || point == '\n' || (point > 0x9F && g_unichar_isspace(point));
}

/* Poppler puts no space between two cells of a table. */
static bool are_one_word(const struct letter *before, const struct letter *letter)
{
    if (is_space(before->point) || is_space(letter->point))
        return false;
    struct box one = before->box;
    struct box other = letter->box;
    double across = -box_overlap_across(one, other);
    double down = fmax(one.top, other.top) - fmin(one.bottom, other.bottom);
    double size = fmax(fmax(box_height(one), box_width(one)), box_height(other));
    return fmax(across, down) <= LETTER_GAP_MAX * size;
}

/* The way that the letters follow one another, or -1 if there is only one. */
static int turns_of(const struct letter *letters, size_t count)
{
    double right = 0;
    double down = 0;
    for (size_t i = 1; i < count; i++) {
        if (!are_one_word(&letters[i - 1], &letters[i]))
            continue;
        right += letters[i].box.left - letters[i - 1].box.left;
        down += letters[i].box.bottom - letters[i - 1].box.bottom;
    }
    if (right == 0 && down == 0)
        return -1;
    if (fabs(down) > STEEP * fabs(right))
        return down > 0 ? 1 : 3;
    return right < 0 ? 2 : 0;
}

static void reverse_letters(struct letter *letters, size_t from, size_t until)
{
    for (; from + 1 < until; from++, until--) {
        struct letter first = letters[from];
        letters[from] = letters[until - 1];
        letters[until - 1] = first;
    }
}

/* A word of Hebrew or Arabic is turned round, but not the digits or Latin letters in it. */
static void put_in_reading_order(struct letter *letters, size_t count)
{
    bool leftward = false;
    for (size_t i = 0; i < count; i++)
        leftward |= letter_runs_leftward(letters[i].point);
    if (!leftward)
        return;
    reverse_letters(letters, 0, count);
    for (size_t start = 0; start < count; start++) {
        size_t end = start;
        while (end < count && letters[end].point < 0x80 &&
               (g_unichar_isalnum(letters[end].point) || (end > start && end + 1 < count)))
            end++;
        reverse_letters(letters, start, end);
        start = end;
    }
}

static void add_line(struct harvest *harvest, struct letter *letters, size_t count, int usual_turns)
{
    int turns = turns_of(letters, count);
    if (turns < 0)
        turns = usual_turns;
    size_t start = 0;
    for (size_t i = 1; i <= count; i++) {
        if (i < count && are_one_word(&letters[i - 1], &letters[i]))
            continue;
        put_in_reading_order(letters + start, i - start);
        if (!is_space(letters[start].point))
            add_struck_or_not(harvest, letters + start, i - start, turns);
        start = i;
    }
}

static void reverse(gunichar *points, size_t from, size_t until)
{
    for (; from + 1 < until; from++, until--) {
        gunichar first = points[from];
        points[from] = points[until - 1];
        points[until - 1] = first;
    }
}

/* Poppler reorders Hebrew and Arabic, and puts marks around what it moved, but it leaves the boxes
 * from left to right. This undoes that, or letters would get each other's boxes. */
static size_t put_as_they_lie(gunichar *points, size_t count)
{
    enum { OPENS_RIGHTWARD = 0x202A, OPENS_LEFTWARD = 0x202B, CLOSES = 0x202C, LEVELS = 2 };
    size_t starts[LEVELS];
    size_t level = 0;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        bool opens = points[i] == OPENS_RIGHTWARD || points[i] == OPENS_LEFTWARD;
        if (opens && level < LEVELS) {
            starts[level] = kept;
            level++;
        } else if (points[i] == CLOSES && level > 0) {
            level--;
            reverse(points, starts[level], kept);
        } else {
            points[kept] = points[i];
            kept++;
        }
    }
    return kept;
}

static gunichar *points_of(const char *text, size_t box_count, size_t *count)
{
    struct slice rest = slice_of(text != NULL ? text : "");
    gunichar *points = xcalloc(rest.len + 1, sizeof *points);
    for (*count = 0; rest.len > 0; (*count)++) {
        int32_t point = utf8_next(&rest);
        points[*count] = point < 0 ? UTF8_REPLACEMENT : (gunichar)point;
    }
    if (*count > box_count)
        *count = put_as_they_lie(points, *count);
    return points;
}

static size_t bytes_within(PopplerPage *page, PopplerRectangle area)
{
    char *text = poppler_page_get_text_for_area(page, &area);
    size_t len = text != NULL ? strlen(text) : 0;
    g_free(text);
    return len;
}

/* In a script that runs leftwards, a drag must end at the left of the line that poppler has last,
 * which may be anywhere on the page. A click beyond the bottom right corner finds that line. */
static PopplerRectangle leftward_drag(PopplerPage *page)
{
    PopplerRectangle click = { FAR, FAR, FAR, FAR };
    cairo_region_t *line =
        poppler_page_get_selected_region(page, 1, POPPLER_SELECTION_LINE, &click);
    cairo_rectangle_int_t last;
    cairo_region_get_extents(line, &last);
    cairo_region_destroy(line);
    return (PopplerRectangle){ FAR, -FAR, last.x - 1, last.y + last.height / 2.0 };
}

/* Poppler selects as a mouse would. Where a page starts and ends depends on its script. */
static PopplerRectangle whole_page(PopplerPage *page)
{
    const PopplerRectangle drags[] = {
        { -FAR, -FAR, FAR, FAR },
        { FAR, -FAR, FAR, FAR },
        leftward_drag(page),
    };
    size_t best = 0;
    size_t most = 0;
    for (size_t i = 0; i < COUNT(drags); i++) {
        size_t bytes = bytes_within(page, drags[i]);
        if (bytes > most) {
            best = i;
            most = bytes;
        }
    }
    return drags[best];
}

static struct letter *letters_of(struct harvest *harvest, size_t *count)
{
    struct pdf_page *self = harvest->self;
    PopplerRectangle all = whole_page(self->source);
    char *text = poppler_page_get_text_for_area(self->source, &all);
    GList *looks = poppler_page_get_text_attributes_for_area(self->source, &all);
    PopplerRectangle *boxes = NULL;
    guint box_count = 0;
    poppler_page_get_text_layout_for_area(self->source, &all, &boxes, &box_count);
    struct letter *letters = xcalloc(box_count + 1, sizeof *letters);
    size_t point_count;
    gunichar *points = points_of(text, box_count, &point_count);
    /* A letter that stands for NUL cuts the text short. Such a page is read by its looks. */
    self->surely_garbled = point_count + 1 < box_count || point_count > box_count + 1;
    struct font *font = font_named(harvest, "");
    const GList *look = looks;
    for (*count = 0; *count < box_count; (*count)++) {
        for (; look != NULL; look = look->next) {
            const PopplerTextAttributes *next = look->data;
            if ((size_t)next->start_index > *count)
                break;
            font = font_named(harvest, next->font_name != NULL ? next->font_name : "");
        }
        PopplerRectangle at = boxes[*count];
        struct box box = { fmin(at.x1, at.x2) * self->scale, fmin(at.y1, at.y2) * self->scale,
                           fmax(at.x1, at.x2) * self->scale, fmax(at.y1, at.y2) * self->scale };
        letters[*count] = (struct letter){ UTF8_REPLACEMENT, box, font };
        if (*count < point_count)
            letters[*count].point = points[*count];
    }
    poppler_page_free_text_attributes(looks);
    free(points);
    g_free(boxes);
    g_free(text);
    return letters;
}

void pdf_take_words(struct pdf_page *self)
{
    struct harvest harvest = { .self = self };
    size_t count;
    struct letter *letters = letters_of(&harvest, &count);
    int usual_turns = MAX(turns_of(letters, count), 0);
    size_t start = 0;
    for (size_t i = 0; i <= count; i++) {
        if (i < count && letters[i].point != '\n')
            continue;
        add_line(&harvest, letters + start, i - start, usual_turns);
        start = i + 1;
    }
    free(letters);
    for (size_t i = 0; i < harvest.word_count; i++) {
        if (!may_be_garbled(harvest.font_of_word[i]))
            continue;
        self->surely_garbled |= is_surely_garbled(harvest.font_of_word[i]);
        page_add(&self->garbled, self->page.words[i]);
        self->page.words[i].text = NULL;
    }
    page_sweep(&self->page);
}
