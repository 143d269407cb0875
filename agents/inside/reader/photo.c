/* Photos and scans that are files of their own, or are pasted into one. */
#include <glib.h>
#include <stdlib.h>
#include <unistd.h>

#include "agents/inside/reader/child.h"
#include "agents/inside/reader/ocr.h"
#include "base/files.h"

static bool is_heif(struct slice bytes)
{
    return bytes.len > 8 && slice_starts(slice_skip(bytes, 4), "ftyp");
}

/* What heif-convert made: one picture, or one for each that the file holds. */
static bool take_converted(const char *folder, struct string_list *paths, struct arena *arena)
{
    const char *path = arena_printf(arena, "%s/out.jpg", folder);
    if (!file_has_bytes(path))
        path = arena_printf(arena, "%s/out-1.jpg", folder);
    while (file_has_bytes(path)) {
        ARENA_PUSH(arena, paths->items, paths->count, path);
        path = arena_printf(arena, "%s/out-%zu.jpg", folder, paths->count + 1);
    }
    return paths->count > 0;
}

static bool convert_heif(struct slice bytes, const char *folder, struct string_list *paths,
                         struct arena *arena, struct result *result)
{
    const char *input = arena_printf(arena, "%s/in.heic", folder);
    if (!g_file_set_contents(input, bytes.ptr, (gssize)bytes.len, NULL))
        return give_up(result, TOO_LARGE, "there was no room to unpack it");
    const char *argv[] = {
        "heif-convert", "-q", "95", input, arena_printf(arena, "%s/out.jpg", folder), NULL
    };
    struct child child = { argv, child_input(slice_of("")), MIB, seconds_left() };
    struct buf said = { 0 };
    int status = child_run(&child, &said, &said);
    bool lacks_decoder = strstr(buf_text(&said), "Unsupported codec") != NULL ||
                         strstr(buf_text(&said), "decoding plugin") != NULL;
    buf_free(&said);
    close(child.input);
    if (status == CHILD_NOT_STARTED)
        return give_up(result, NEEDS_LIBHEIF, "");
    if (status < 0)
        return give_up(result, TOO_LARGE, "reading it took too long");
    if (status != 0 && lacks_decoder)
        return give_up(result, NEEDS_LIBHEIF, "with its decoder, libheif-plugin-libde265");
    if (status != 0 || !take_converted(folder, paths, arena))
        return give_up(result, DAMAGED, "the picture could not be opened");
    return true;
}

/* A TIFF file may have many pages. Those that were read are kept if a later one fails. */
static bool read_pages(struct slice picture, struct result *result)
{
    if (!ocr_may_find_words(picture))
        return true;
    struct page_writer writer = { 0 };
    bool more = true;
    for (int number = 0; more; number++) {
        struct scan scan = { .number = number };
        struct result failure = { 0 };
        bool ok = ocr_scan(picture, &scan, &failure);
        struct buf text = { 0 };
        if (ok)
            page_write(&writer, &scan.page, &text);
        else if (number > 0)
            buf_printf(&text, "[From page %d on, it was not read: %s.]", number + 1,
                       failure.detail);
        if (number > 0)
            buf_putc(&result->text, '\f');
        lines_tidy(&result->text, buf_slice(&text));
        buf_free(&text);
        arena_free(&scan.page.arena);
        if (!ok && number == 0)
            return set_problem(result, failure.problem, failure.detail);
        more = ok && scan.more_pages;
    }
    if (writer.any_figures)
        result->shape = PB__READING__SHAPE__PAGES_WITH_TABLES;
    return true;
}

static bool read_heif(struct slice bytes, struct result *result)
{
    char *folder = g_dir_make_tmp(NULL, NULL);
    if (folder == NULL)
        return give_up(result, TOO_LARGE, "there was no room to unpack it");
    struct arena arena = { 0 };
    struct string_list paths = { 0 };
    struct error err;
    bool ok = convert_heif(bytes, folder, &paths, &arena, result);
    for (size_t i = 0; ok && i < paths.count; i++) {
        struct buf jpeg = { 0 };
        if (file_read(paths.items[i], READING_INPUT_MAX, &jpeg, &err))
            ok = read_pages(buf_slice(&jpeg), result);
        else
            ok = give_up(result, TOO_LARGE, READING_INPUT_LIMIT);
        buf_free(&jpeg);
    }
    if (!folder_remove(folder, &err))
        error_report(&err);
    g_free(folder);
    arena_free(&arena);
    return ok;
}

bool read_image(const struct source *source, struct result *result)
{
    if (!ocr_ready(result))
        return false;
    size_t start = result->text.len;
    buf_puts(&result->text, OCR_NOTE);
    size_t before = result->text.len;
    bool ok;
    if (is_heif(source->bytes))
        ok = read_heif(source->bytes, result);
    else
        ok = read_pages(source->bytes, result);
    if (ok && slice_trim(slice_skip(buf_slice(&result->text), before)).len > 0)
        return true;
    buf_truncate(&result->text, start);
    if (!ok)
        return false;
    return give_up(result, HOLDS_NO_TEXT, "a picture");
}
