/* Which office format is this? */
#include <string.h>

#include "agents/inside/reader/kind.h"
#include "agents/inside/reader/package.h"

static const struct {
    const char *folder;
    void (*write)(struct package *package, const char *main);
} microsoft_formats[] = { { "word/", write_docx }, { "xl/", write_xlsx }, { "ppt/", write_pptx } };

static bool write_microsoft(struct package *package)
{
    struct relations relations = relations_of(package, "");
    const char *main = relations_first(&relations, "officeDocument");
    relations_free(&relations);
    for (size_t i = 0; main != NULL && i < COUNT(microsoft_formats); i++) {
        if (g_str_has_prefix(main, microsoft_formats[i].folder) && g_str_has_suffix(main, ".xml")) {
            microsoft_formats[i].write(package, main);
            return true;
        }
    }
    return false;
}

static bool write_package(struct package *package, const struct source *source)
{
    struct result *result = package->result;
    struct slice manifest = package_part(package, "META-INF/manifest.xml");
    struct slice content = package_part(package, "content.xml");
    if (manifest.len > 0 && strstr(manifest.ptr, ":encryption-data") != NULL)
        return give_up(result, NEEDS_A_PASSWORD, "");
    if (content.ptr != NULL)
        write_odf(package, package_part(package, "styles.xml"), content);
    else if (!write_microsoft(package))
        return kind_claimed(source->hints) == KIND_ZIP
                   ? give_up(result, DAMAGED, "its main part is missing")
                   : give_up(result, UNKNOWN_KIND, "a ZIP archive; unpack it first");
    return result->problem == 0;
}

bool read_office(const struct source *source, struct result *result)
{
    struct package package = { .visible = source->visible, .result = result };
    bool ok = package_unzip(&package, source->bytes) && write_package(&package, source);
    package_close(&package);
    return ok;
}

bool read_flat_office(const struct source *source, struct result *result)
{
    struct package package = { .visible = source->visible, .result = result };
    write_odf(&package, (struct slice){ NULL, 0 }, source->bytes);
    package_close(&package);
    return result->problem == 0;
}

/* Office locks a DOCX or XLSX by wrapping it in its older container, under this name. */
bool read_old_office(const struct source *source, struct result *result)
{
    static const char name[] = "E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e";
    if (memmem(source->bytes.ptr, source->bytes.len, name, sizeof name) != NULL)
        return give_up(result, NEEDS_A_PASSWORD, "");
    return give_up(result, UNKNOWN_KIND, "an older Office format; DOCX and XLSX can be read");
}
