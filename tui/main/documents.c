/* The cells that work on a document for talk, which can start none. The monitor only passes
 * messages between them, through the strict codec. */
#include "tui/main/documents.h"

#include "base/cell.h"
#include "base/utf8.h"

enum { DOCUMENT_SECONDS = 60 };

static bool run(const char *profile, const char *const *argv, struct slice input,
                struct buf *untrusted_output, struct error *err)
{
    struct cell_filter filter = { profile, argv, input, WIRE_MAX, DOCUMENT_SECONDS };
    int status = -1;
    if (!cell_filter(&filter, untrusted_output, &status, err))
        return false;
    if (status != 0)
        return fail(err, ERR_FAILED, "That could not be made into a document. Save it as text.");
    return true;
}

static void *ask_cell(const char *profile, const char *program, const void *request,
                      const ProtobufCMessageDescriptor *type, struct arena *arena,
                      struct error *err)
{
    const char *argv[] = { program, NULL };
    struct buf input = { 0 };
    struct buf untrusted_output = { 0 };
    void *answer = NULL;
    codec_encode(request, &input);
    if (run(profile, argv, buf_slice(&input), &untrusted_output, err))
        answer = codec_decode(type, buf_slice(&untrusted_output), arena, err);
    buf_free(&input);
    buf_free(&untrusted_output);
    return answer;
}

bool answer_find_fields(struct exchange *exchange, struct error *err)
{
    Pb__FoundFields *found = ask_cell("dated", "/airlock/fields", exchange->request->find_fields,
                                      &pb__found_fields__descriptor, &exchange->arena, err);
    if (found == NULL)
        return false;
    ANSWER(exchange, FIELDS, fields, found);
    return true;
}

bool answer_holding(struct exchange *exchange, struct error *err)
{
    const char *argv[] = { "/airlock/searcher", "--holding", NULL };
    struct buf untrusted_output = { 0 };
    bool ran =
        run("searcher", argv, slice_of(exchange->request->holding->text), &untrusted_output, err);
    if (ran)
        answer_with_text(exchange, utf8_repaired(&exchange->arena, buf_slice(&untrusted_output)));
    buf_free(&untrusted_output);
    return ran;
}

const Pb__Written *document_write(const Pb__Document *document, struct arena *arena,
                                  struct error *err)
{
    const Pb__Written *written =
        ask_cell("writer", "/airlock/writer", document, &pb__written__descriptor, arena, err);
    if (written == NULL || written->file.len > 0)
        return written;
    if (written->missing_font[0] != '\0')
        error_set(err, ERR_FAILED,
                  "No font here has some of its characters, so no PDF was made. Save it for Word "
                  "instead, or install this package.",
                  written->missing_font);
    else
        error_set(err, ERR_POLICY,
                  "That could not be made into a document. Ask for it in plainer text.",
                  written->refusal);
    return NULL;
}
