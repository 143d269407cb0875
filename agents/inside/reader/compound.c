#include "agents/inside/reader/compound.h"

#include <gsf/gsf.h>

#include "agents/inside/reader/lines.h"

static GsfInfile *open_compound(struct slice file)
{
    GsfInput *input = gsf_input_memory_new((const guint8 *)file.ptr, (gsf_off_t)file.len, FALSE);
    GsfInfile *compound = gsf_infile_msole_new(input, NULL);
    g_object_unref(input);
    return compound;
}

bool compound_is_sound(struct slice file)
{
    GsfInfile *compound = open_compound(file);
    if (compound == NULL)
        return false;
    g_object_unref(compound);
    return true;
}

static void read_stream(GsfInfile *compound, int index, size_t limit, struct buf *out)
{
    GsfInput *stream = gsf_infile_child_by_index(compound, index);
    if (stream == NULL)
        return;
    size_t size = (size_t)gsf_input_size(stream);
    if (size <= limit && gsf_input_read(stream, size, (guint8 *)buf_reserve(out, size)) != NULL)
        buf_commit(out, size);
    g_object_unref(stream);
}

bool compound_stream(struct slice file, const char *names, struct buf *out)
{
    GsfInfile *compound = open_compound(file);
    if (compound == NULL)
        return false;
    bool found = false;
    for (int i = 0, count = gsf_infile_num_children(compound); i < count && !found; i++) {
        const char *name = gsf_infile_name_by_index(compound, i);
        found = name != NULL && word_in(slice_of(name), names);
        if (found && out != NULL)
            read_stream(compound, i, file.len, out);
    }
    g_object_unref(compound);
    return found;
}
