/* DOC, XLS and RTF. Other people's programs turn each into XML, and our own rules then say
 * how a cell is written and what a draft leaves out. */
#include <string.h>
#include <unistd.h>

#include "agents/inside/reader/child.h"
#include "agents/inside/reader/compound.h"
#include "agents/inside/reader/old_word.h"
#include "agents/inside/reader/package.h"
#include "agents/inside/reader/quick.h"
#include "agents/inside/reader/rtf.h"
#include "base/files.h"

#define OLD_FILE_MAX (64 * MIB)
#define CONVERTED_MAX (256 * MIB)
enum { NO_ROOM = -10 }; /* beside a child's statuses */

static bool fits(const struct source *source, struct result *result)
{
    if (source->bytes.len > OLD_FILE_MAX)
        return give_up(result, TOO_LARGE, "the limit for DOC, XLS and RTF is 64 MiB");
    /* The web side's cell has no copy of the programs. */
    if (source->hints.url != NULL)
        return give_up(result, UNKNOWN_KIND, "an older office format");
    return true;
}

static int convert(const char *const *argv, struct slice input, struct buf *output,
                   struct buf *complaints)
{
    struct child child = { argv, child_input(input), CONVERTED_MAX, seconds_left() / 2 };
    int status = child_run(&child, output, complaints);
    close(child.input);
    return status;
}

static bool ended_well(int status, struct result *result)
{
    if (status == CHILD_TOO_SLOW)
        return give_up(result, TOO_LARGE, READER_TOO_SLOW);
    if (status == CHILD_TOO_MUCH)
        return give_up(result, TOO_LARGE, "the limit is 256 MiB when unpacked");
    if (status == NO_ROOM)
        return give_up(result, TOO_LARGE, "there was no room to convert it");
    if (status != 0)
        return give_up(result, DAMAGED, "it could not be converted");
    return true;
}

static bool read_doc(const struct source *source, struct result *result)
{
    struct package package = { .visible = source->visible,
                               .depth = source->depth,
                               .result = result };
    const char *argv[] = { reader_path("old-word", &package.arena), NULL, NULL };
    if (source->visible)
        argv[1] = "--visible";
    struct buf xml = { 0 };
    int status = convert(argv, source->bytes, &xml, NULL);
    if (status == OLD_WORD_LOCKED)
        (void)give_up(result, NEEDS_A_PASSWORD, "");
    else if (ended_well(status, result))
        write_flat_docx(&package, buf_slice(&xml));
    buf_free(&xml);
    package_close(&package);
    return result->problem == 0;
}

/* Gnumeric needs files with names: from its standard input, it puts cells in wrong places. */
static int convert_workbook(struct slice bytes, struct buf *zip, struct buf *complaints)
{
    char *folder = g_dir_make_tmp("workbook-XXXXXX", NULL);
    if (folder == NULL)
        return NO_ROOM;
    char *from = g_build_filename(folder, "from.xls", NULL);
    char *to = g_build_filename(folder, "to.ods", NULL);
    const char *argv[] = {
        "ssconvert", "-I", "Gnumeric_Excel:excel", "-T", "Gnumeric_OpenCalc:odf", from, to, NULL
    };
    struct error err;
    int status = NO_ROOM;
    if (file_replace_quickly(from, bytes, &err))
        status = convert(argv, slice_of(""), complaints, complaints);
    if (status == 0 && !file_read(to, CONVERTED_MAX, zip, &err))
        status = CHILD_TOO_MUCH;
    unlink(from);
    unlink(to);
    rmdir(folder);
    g_free(from);
    g_free(to);
    g_free(folder);
    return status;
}

static bool read_xls(const struct source *source, struct result *result)
{
    struct buf zip = { 0 };
    struct buf complaints = { 0 };
    int status = convert_workbook(source->bytes, &zip, &complaints);
    struct source converted = *source;
    converted.bytes = buf_slice(&zip);
    bool ok;
    if (status == CHILD_NOT_STARTED)
        ok = give_up(result, NEEDS_GNUMERIC, "");
    else if (status > 0 && strstr(buf_text(&complaints), "password") != NULL)
        ok = give_up(result, NEEDS_A_PASSWORD, "");
    else
        ok = ended_well(status, result) && read_office(&converted, result);
    /* Gnumeric passes over a cell that it cannot make sense of, and still succeeds. */
    if (ok && strstr(buf_text(&complaints), "most likely corrupted") != NULL)
        lines_note(&result->text, "Cells may be missing",
                   slice_of("open this file in Excel or LibreOffice, and save it as XLSX."));
    buf_free(&zip);
    buf_free(&complaints);
    return ok;
}

bool read_bare_sheet(const struct source *source, struct result *result)
{
    return fits(source, result) && read_xls(source, result);
}

bool read_old_office(const struct source *source, struct result *result)
{
    if (!compound_is_sound(source->bytes))
        return give_up(result, DAMAGED, "its list of parts is broken");
    /* Office locks a DOCX or XLSX by wrapping it in its older container. */
    if (compound_stream(source->bytes, "EncryptedPackage", NULL))
        return give_up(result, NEEDS_A_PASSWORD, "");
    if (compound_stream(source->bytes, "WordDocument", NULL))
        return fits(source, result) && read_doc(source, result);
    if (compound_stream(source->bytes, "Workbook Book", NULL))
        return fits(source, result) && read_xls(source, result);
    if (compound_stream(source->bytes, "__properties_version1.0", NULL))
        return give_up(result, UNKNOWN_KIND, "an Outlook message; save it as EML or as PDF");
    return give_up(result, UNKNOWN_KIND, "an older Office format, such as PPT");
}

static void convert_rtf(struct package *package, struct slice rtf)
{
    const char *argv[] = { "abiword", "--to=abw", "--to-name=fd://1", "fd://0", NULL };
    struct buf xml = { 0 };
    int status = convert(argv, rtf, &xml, NULL);
    if (status == CHILD_NOT_STARTED)
        (void)give_up(package->result, NEEDS_ABIWORD, "");
    else if (ended_well(status, package->result))
        write_abiword(package, slice_of(buf_text(&xml)));
    buf_free(&xml);
}

bool read_rtf(const struct source *source, struct result *result)
{
    if (!fits(source, result))
        return false;
    struct package package = { .visible = source->visible,
                               .depth = source->depth,
                               .result = result };
    struct buf plainer = { 0 };
    if (rtf_make_plainer(source->bytes, source->visible, &plainer))
        convert_rtf(&package, buf_slice(&plainer));
    else
        (void)give_up(result, DAMAGED, "its end is missing, or its braces do not match");
    buf_free(&plainer);
    package_close(&package);
    return result->problem == 0;
}
