#include "agents/inside/reader/symbols.h"

#include <string.h>
#include <strings.h>

#include "base/utf8.h"

/* Office stores a symbol either as its byte, or as this plus its byte. */
enum { PRIVATE_PAGE = 0xF000 };

/* The drawings for a run of bytes. A "_" is a gap, and a run that starts at 0 ends the list. */
struct drawings {
    int32_t first;
    const char *characters;
};

static const struct drawings symbol[] = {
    { 0x21, "!∀#∃%&∋()∗+,-./0123456789:;<=>?" },
    { 0x40, "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥‗" },
    { 0x60, "‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼" },
    { 0xA0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵" },
    { 0xC0, "ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓" },
    { 0xE0, "◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪_⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭" },
    { 0 },
};

static const struct drawings wingdings[] = {
    { 0x21, "✏✂✁____☎✆✉✉" },
    { 0x43, "👍👎☜☞☝☟✋☺😐☹💣☠⚐⚑✈☼💧❄" },
    { 0x6C, "●○■☐☐☐☐⬧⧫◆❖⬥☒" },
    { 0x80, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿" },
    { 0x9E, "·•▪○○○◉◎○▪☐▲✦★" },
    { 0xD5, "⌫⌦⮘➢" },
    { 0xDF, "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳" },
    { 0xFB, "✗✓☒☑" },
    { 0 },
};

static const struct drawings wingdings_2[] = {
    { 0x27, "☎✆_☐" },
    { 0x30, "☐" },
    { 0x35, "☐" },
    { 0x4F, "✗✓☒☑☒☒⊗⊗" },
    { 0x69, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿" },
    { 0x95, "•●●●○○○○◉◉▪■■■☐☐☐☐" },
    { 0 },
};

static const struct drawings wingdings_3[] = { { 0x21, "←→↑↓" }, { 0x70, "▲▼△▽◀▶◁▷" }, { 0 } };
static const struct drawings webdings[] = { { 0x61, "✓_☐___■" }, { 0x6E, "●___✗" }, { 0 } };
static const struct drawings marlett[] = { { 0x61, "✓✓" }, { 0x72, "✗" }, { 0 } };
static const struct drawings dingbats[] = { { 0x33, "✓✔✕✖✗✘" }, { 0x6C, "●○■☐☐☐☐▲▼◆" }, { 0 } };

static const struct symbol_font {
    const char *name;
    const struct drawings *drawings;
} fonts[] = {
    { "Symbol", symbol },           { "SymbolMT", symbol },         { "Wingdings", wingdings },
    { "Wingdings 2", wingdings_2 }, { "Wingdings 3", wingdings_3 }, { "Webdings", webdings },
    { "Marlett", marlett },         { "ZapfDingbats", dingbats },   { "Zapf Dingbats", dingbats },
    { "Monotype Sorts", dingbats },
};

const struct symbol_font *symbol_font_named(const char *name)
{
    for (size_t i = 0; i < COUNT(fonts); i++)
        if (strcasecmp(name, fonts[i].name) == 0)
            return &fonts[i];
    return NULL;
}

/* 0 if it is not known. */
static int32_t drawing_for(const struct symbol_font *font, int32_t byte)
{
    if (byte == ' ')
        return ' ';
    if (font == NULL)
        return 0;
    for (const struct drawings *run = font->drawings; run->first != 0; run++) {
        struct slice rest = slice_of(run->characters);
        for (int32_t at = run->first; at <= byte && rest.len > 0; at++) {
            int32_t drawing = utf8_next(&rest);
            if (at == byte && drawing != '_')
                return drawing;
        }
    }
    return 0;
}

static void put_box(struct buf *out, const char *mark)
{
    if (out->len > 0 && strchr(" \t\n(", out->ptr[out->len - 1]) == NULL)
        buf_putc(out, ' ');
    buf_puts(out, mark);
}

static bool ends_in_a_box(const struct buf *out)
{
    return slice_ends(buf_slice(out), BOX_TICKED) || slice_ends(buf_slice(out), BOX_EMPTY);
}

void symbols_put(struct buf *out, const struct symbol_font *font, struct slice text)
{
    while (text.len > 0) {
        int32_t point = utf8_next(&text);
        if (point >= PRIVATE_PAGE && point <= PRIVATE_PAGE + 0xFF)
            point = drawing_for(font, point - PRIVATE_PAGE);
        else if (font != NULL && point > ' ' && point <= 0xFF && point != U'\u00A0')
            point = drawing_for(font, point);
        if (point <= 0)
            buf_puts(out, "[symbol]");
        else if (point == U'☐')
            put_box(out, BOX_EMPTY);
        else if (point == U'☑' || point == U'☒')
            put_box(out, BOX_TICKED);
        else if (point != ' ' || !ends_in_a_box(out))
            utf8_put(out, point);
    }
}
