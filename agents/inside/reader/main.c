/* The reader: a file on standard input, one packed Reading on standard output. With --serve,
 * standard input is a channel on which many files come: see session.h. With --passwords,
 * those to try on a PDF come before the file: one to a line, and then a NUL. */
#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "agents/inside/encoding/encoding.h"
#include "agents/inside/reader/serve.h"
#include "base/files.h"
#include "schemas/codec.h"

static bool parse_options(int argc, char **argv, struct source *source, bool *only_decode)
{
    static const struct option options[] = {
        { "name", required_argument, NULL, 'n' },
        { "type", required_argument, NULL, 't' },
        { "url", required_argument, NULL, 'u' },
        { "visible", no_argument, NULL, 'v' },
        { "text", no_argument, NULL, 'x' },
        { "no-ocr", no_argument, NULL, 'o' },
        { "period", required_argument, NULL, 'p' },
        { "passwords", no_argument, NULL, 'w' },
        { 0 },
    };
    for (;;) {
        int option = getopt_long(argc, argv, "", options, NULL);
        if (option == -1)
            break;
        if (option == 'n')
            source->hints.name = optarg;
        else if (option == 't')
            source->hints.type = optarg;
        else if (option == 'u')
            source->hints.url = optarg[0] != '\0' ? optarg : NULL;
        else if (option == 'v')
            source->visible = true;
        else if (option == 'x')
            *only_decode = true;
        else if (option == 'o')
            source->hints.no_ocr = true;
        else if (option == 'w')
            source->hints.passwords = "";
        else if (option == 'p')
            source->hints.period = optarg[0] != '\0' ? optarg : NULL;
        else
            return false;
    }
    return optind == argc;
}

/* A file is mapped, so that a long video costs no more than its first page. */
static bool load_input(struct slice *bytes, struct result *result)
{
    static struct buf copy;
    static const char *const limit = READING_INPUT_LIMIT;
    struct stat about;
    struct error err;
    if (fstat(STDIN_FILENO, &about) == 0 && about.st_size > 0) {
        bytes->len = (size_t)about.st_size;
        if (bytes->len > READING_INPUT_MAX)
            return give_up(result, TOO_LARGE, limit);
        bytes->ptr = mmap(NULL, bytes->len, PROT_READ, MAP_PRIVATE, STDIN_FILENO, 0);
        if (bytes->ptr != MAP_FAILED)
            return true;
    }
    if (!fd_read_all(STDIN_FILENO, READING_INPUT_MAX, &copy, &err))
        return err.code == ERR_LIMIT ? give_up(result, TOO_LARGE, limit)
                                     : give_up(result, DAMAGED, "the disk did not give its bytes");
    *bytes = buf_slice(&copy);
    return true;
}

static bool decode_only(struct slice bytes, struct result *result)
{
    if (bytes.len > READING_TEXT_MAX)
        return give_up(result, TOO_LARGE, "the limit is 24 MiB");
    encoding_decode(&result->text, bytes, NULL);
    return result_fits(result);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--serve") == 0)
        return serve(STDIN_FILENO);
    struct source source = { 0 };
    struct result result = { .detail = "" };
    bool only_decode = false;
    if (!parse_options(argc, argv, &source, &only_decode)) {
        fputs("Usage: reader [--name NAME] [--type TYPE] [--url URL] [--visible] [--text] "
              "[--no-ocr] <FILE\n",
              stderr);
        return 2;
    }
    limits_renew();
    bool ok = load_input(&source.bytes, &result);
    struct slice passwords;
    if (ok && source.hints.passwords != NULL && slice_split(&source.bytes, '\0', &passwords))
        source.hints.passwords = passwords.ptr;
    if (ok && only_decode)
        ok = decode_only(source.bytes, &result);
    else if (ok)
        ok = read_file(&source, &result);
    Pb__Reading reading = result_as_reading(&result, ok);
    struct buf packed = { 0 };
    codec_encode(&reading, &packed);
    return fd_write_all(STDOUT_FILENO, buf_slice(&packed)) ? 0 : 1;
}
