#include "ipc/advice.h"

#include <string.h>
#include <strings.h>

static const struct {
    const char *cause, *cure;
} explanations[] = {
    [PB__READING__PROBLEM__NO_PROBLEM] = { "It was read", "" },
    [PB__READING__PROBLEM__NEEDS_A_PASSWORD] = { "It is locked with a password",
                                                 " Save a copy without the password." },
    [PB__READING__PROBLEM__DAMAGED] = { "It is damaged",
                                        " Save it again, or get a fresh copy of it." },
    [PB__READING__PROBLEM__TOO_LARGE] = { "It is too large to read",
                                          " Save the part that you need as a smaller file." },
    [PB__READING__PROBLEM__UNKNOWN_KIND] = { "It is of a kind that Airlock does not read",
                                             " Save it as PDF or as text." },
    [PB__READING__PROBLEM__NEEDS_TESSERACT] = { "It is a scan or a photo, which takes tesseract",
                                                " Install the package tesseract-ocr." },
    [PB__READING__PROBLEM__NEEDS_GNUMERIC] = { "It is an older Excel file, which takes Gnumeric",
                                               " Install the package gnumeric." },
    [PB__READING__PROBLEM__NEEDS_ABIWORD] = { "It is in Rich Text Format, which takes AbiWord",
                                              " Install the package abiword." },
    [PB__READING__PROBLEM__NEEDS_LIBHEIF] = { "It is a HEIC photo, which takes libheif",
                                              " Install the package libheif-examples." },
    [PB__READING__PROBLEM__HOLDS_NO_TEXT] = { "No text was found in it", "" },
    [PB__READING__PROBLEM__NOT_READ_YET] = { "It is a scan or a photo, and has not been read yet",
                                             " To read it now, run: airlock files" },
};

const char *reading_explain(const Pb__Reading *reading, struct arena *arena)
{
    const char *cause = explanations[reading->problem].cause;
    const char *cure = explanations[reading->problem].cure;
    if (strcmp(reading->detail, READING_LOCKED_PDF) == 0)
        return "It is locked with a password. To give that, choose \"Locked PDFs\" in /settings, "
               "or run: airlock files unlock PATH";
    /* After a semicolon, the detail gives a cure that suits the kind. */
    if (reading->problem == PB__READING__PROBLEM__UNKNOWN_KIND && strchr(reading->detail, ';'))
        cure = "";
    if (reading->detail[0] == '\0')
        return arena_printf(arena, "%s.%s", cause, cure);
    return arena_printf(arena, "%s (%s).%s", cause, reading->detail, cure);
}

static const struct {
    const char *endings, *advice;
} advice[] = {
    { "pages numbers key iwa", ADVICE_FOR_IWORK },
    { "msg oft", "an Outlook message; in Outlook, print it as PDF and save its attachments, or "
                 "download it as EML from Outlook on the web" },
    { "pst ost olm", "an Outlook mailbox; add the account to Thunderbird and share its mail "
                     "folder, or convert a PST file to mbox with readpst" },
    { "one onepkg", "a OneNote notebook; in OneNote, export it as PDF" },
    { "pub", "a Publisher file; open it in Publisher or LibreOffice, and export it as PDF" },
    { "wps wpd wks xlr", "a file of Works or WordPerfect; open it in LibreOffice, and export it "
                         "as PDF" },
    { "xps oxps", "an XPS document; open it in a viewer, and print it as PDF" },
    { "xlsb", "a binary Excel workbook; in Excel or LibreOffice, save it as XLSX" },
    { "mobi azw azw3 kfx", "a Kindle book; unless it is locked, Calibre converts it to EPUB" },
    { "webarchive", "a page that Safari saved; open it in Safari, and export it as PDF" },
    { "djvu djv", "a DjVu scan; open it in a viewer, and print it as PDF" },
    { "mdb accdb", "an Access database; in Access, export its tables as CSV" },
    { "ppt pps pot", "an older PowerPoint file; in PowerPoint or LibreOffice, save it as PPTX" },
    { "tar gz tgz bz2 xz 7z rar", "an archive other than ZIP; unpack it first" },
    { "mp4 m4v mov avi mkv mp3 m4a wav flac ogg",
      "a video or a sound; only its name can be searched" },
    { "exe msi dmg iso deb", "a program or a disk's image; only its name can be searched" },
};

/* `endings` has spaces between them. */
static bool has_ending(const char *name, const char *endings)
{
    const char *dot = strrchr(name, '.');
    if (dot == NULL)
        return false;
    struct slice rest = slice_of(endings);
    struct slice ending;
    while (slice_split(&rest, ' ', &ending))
        if (strlen(dot + 1) == ending.len && strncasecmp(dot + 1, ending.ptr, ending.len) == 0)
            return true;
    return false;
}

const char *advice_for_name(const char *name)
{
    if (name == NULL)
        return NULL;
    for (size_t i = 0; i < COUNT(advice); i++)
        if (has_ending(name, advice[i].endings))
            return advice[i].advice;
    /* A Mac may keep such a document as a folder. */
    if (slice_ends(slice_of(name), "/Index.zip") &&
        (strstr(name, ".pages/") != NULL || strstr(name, ".numbers/") != NULL))
        return ADVICE_FOR_IWORK;
    if (strcasestr(name, "winmail.dat") != NULL)
        return "Outlook's own packing of attachments; ask the sender to send them again as HTML "
               "mail, or unpack it with tnef";
    return NULL;
}

const char *advice_for_file(const char *path, Pb__Reading__Problem problem, struct arena *arena)
{
    Pb__Reading reading = { .problem = problem, .detail = "" };
    if (problem == PB__READING__PROBLEM__UNKNOWN_KIND && advice_for_name(path) != NULL)
        reading.detail = advice_for_name(path);
    if (problem == PB__READING__PROBLEM__NEEDS_A_PASSWORD && has_ending(path, "pdf"))
        reading.detail = READING_LOCKED_PDF;
    return reading_explain(&reading, arena);
}
