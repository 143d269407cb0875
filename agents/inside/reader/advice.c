#include "agents/inside/reader/advice.h"

#include <string.h>

#include "agents/inside/reader/lines.h"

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
    { "tar", "an archive; unpack it first" },
};

const char *advice_for_name(const char *name)
{
    const char *dot = name != NULL ? strrchr(name, '.') : NULL;
    if (dot == NULL)
        return NULL;
    for (size_t i = 0; i < COUNT(advice); i++)
        if (word_in(slice_of(dot + 1), advice[i].endings))
            return advice[i].advice;
    if (strcasestr(name, "winmail.dat") != NULL)
        return "Outlook's own packing of attachments; ask the sender to send them again as HTML "
               "mail, or unpack it with tnef";
    return NULL;
}
