/* Which office format is this? */
#include <string.h>

#include "agents/inside/reader/kind.h"
#include "agents/inside/reader/package.h"

static const struct {
    const char *folder, *name; /* of the main part; either one tells */
    void (*write)(struct package *package, const char *main);
} microsoft_formats[] = {
    { "word/", "document.xml", write_docx },
    { "xl/", "workbook.xml", write_xlsx },
    { "ppt/", "presentation.xml", write_pptx },
};

static bool write_microsoft(struct package *package)
{
    struct relations relations = relations_of(package, "");
    const char *main = relations_first(&relations, "officeDocument");
    relations_free(&relations);
    for (size_t i = 0; main != NULL && i < COUNT(microsoft_formats); i++) {
        bool in_folder =
            g_str_has_prefix(main, microsoft_formats[i].folder) && g_str_has_suffix(main, ".xml");
        if (in_folder || strcmp(main, microsoft_formats[i].name) == 0) {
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
    if (content.ptr != NULL) {
        write_odf(package, package_part(package, "styles.xml"), content);
    } else if (!write_microsoft(package)) {
        if (kind_claimed(source->hints) == KIND_ZIP)
            return give_up(result, DAMAGED, "its main part is missing");
        return give_up(result, UNKNOWN_KIND, "a ZIP archive; unpack it first");
    }
    return result->problem == 0;
}

bool read_office(const struct source *source, struct result *result)
{
    struct package package = { .visible = source->visible,
                               .depth = source->depth,
                               .result = result };
    bool ok = package_unzip(&package, source->bytes) && write_package(&package, source);
    package_close(&package);
    return ok;
}

bool read_flat_office(const struct source *source, struct result *result)
{
    struct package package = { .visible = source->visible,
                               .depth = source->depth,
                               .result = result };
    write_odf(&package, (struct slice){ NULL, 0 }, source->bytes);
    package_close(&package);
    return result->problem == 0;
}
