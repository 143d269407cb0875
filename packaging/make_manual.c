/* make-manual TEMPLATE: prints the template with each of its marks, such as @COMMANDS@, filled in.
 * Standard input is what `airlock --help --json` prints; the settings come from their table. */
#include <ctype.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>

#include "base/files.h"
#include "base/settings.h"

static struct arena arena;

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static const char *replaced(const char *text, char byte, const char *with)
{
    struct buf out = { 0 };
    for (const char *at = text; *at != '\0'; at++)
        buf_append(&out, *at == byte ? slice_of(with) : (struct slice){ at, 1 });
    text = arena_take(&arena, &out);
    return text;
}

static const char *roff(const char *text)
{
    return replaced(replaced(text, '\\', "\\e"), '-', "\\-");
}

static const char *choices_of(const struct setting *setting)
{
    if (setting->type == SETTING_SWITCH)
        return "on off";
    return setting->choices ? setting->choices : "";
}

static void man_command(const json_t *command)
{
    struct slice rest = slice_of(text_at(command, "usage")), form = rest;
    for (const char *lead = ".TP"; slice_split(&rest, '\n', &form) || !strcmp(lead, ".TP");
         lead = ".TQ")
        printf("%s\n\\fB%s\\fR %s\n", lead, roff(text_at(command, "name")),
               roff(arena_text(&arena, form)));
    printf("\\&%s.\n.RS\n", roff(text_at(command, "summary")));
    const json_t *options = json_object_get(command, "options");
    for (size_t i = 0; i < json_array_size(options); i++) {
        const json_t *option = json_array_get(options, i);
        printf(".TP\n\\fB\\-\\-%s\\fI %s\\fR\n\\&%s.\n", roff(text_at(option, "name")),
               roff(text_at(option, "value")), roff(text_at(option, "help")));
    }
    puts(".RE");
}

static void man_commands(const json_t *commands)
{
    const char *group = "";
    for (size_t i = 0; i < json_array_size(commands); i++) {
        const json_t *command = json_array_get(commands, i);
        if (strcmp(group, text_at(command, "group")) != 0) {
            group = text_at(command, "group");
            printf(".SS %s\n", group);
        }
        man_command(command);
    }
}

static void man_settings(const json_t *commands)
{
    (void)commands;
    for (const struct setting *one = setting_table; one < setting_table + setting_count; one++) {
        printf(".TP\n.B %s\n\\&%s.\n", one->key, roff(one->help));
        if (one->type == SETTING_NUMBER)
            printf("From %ld to %ld.\n", one->min, one->max);
        if (choices_of(one)[0] != '\0')
            printf("One of: %s.\n", replaced(choices_of(one), ' ', ", "));
        if (setting_is_list(one))
            puts("A list.");
        if (one->type == SETTING_SECRET)
            puts("A secret.");
        if (one->fallback[0] != '\0')
            printf("Default: \\fB%s\\fR.\n", roff(one->fallback));
    }
}

/* A row says: in this command, after this word, offer that one. The three shells all keep the rows
 * between single quotes. */
static void row(const char *command, const char *after, const char *offer, const char *help)
{
    printf("%s %s|%s|%s\n", command, after, offer, replaced(help, '\'', "'\\''"));
}

/* The lower-case words that `text` starts with, joined by `separator`: brief|prose, or on off. */
static void choice_rows(const char *command, const char *after, struct slice text, char separator)
{
    size_t length = 0;
    while (length < text.len &&
           (islower((unsigned char)text.ptr[length]) || text.ptr[length] == separator))
        length++;
    for (struct slice rest = { text.ptr, length }, word; slice_split(&rest, separator, &word);)
        row(command, after, arena_text(&arena, word), "");
}

/* The first two words of each form, as in "add mail NAME". A verb may have several forms. */
static void verb_rows(const char *command, struct slice usage)
{
    struct slice last_verb = slice_of("");
    struct slice form;
    while (slice_split(&usage, '\n', &form)) {
        if (slice_starts(form, "["))
            form = slice_skip(form, 1);
        struct slice verb = slice_of("");
        slice_split(&form, ' ', &verb);
        if (!slice_equal(verb, last_verb))
            choice_rows(command, command, verb, '|');
        if (verb.len > 0 && islower((unsigned char)verb.ptr[0]))
            choice_rows(command, arena_text(&arena, verb), form, '|');
        last_verb = verb;
    }
}

static void command_rows(const json_t *command)
{
    const char *name = text_at(command, "name"), *usage = text_at(command, "usage");
    row("", "", name, text_at(command, "summary"));
    row("help", "help", name, text_at(command, "summary"));
    row(name, "-", "--help", "Explain this command");
    row(name, "-", "--json", "Print one JSON value and nothing else");
    verb_rows(name, slice_of(usage));
    const json_t *options = json_object_get(command, "options");
    for (size_t i = 0; i < json_array_size(options); i++) {
        const json_t *option = json_array_get(options, i);
        const char *flag = arena_printf(&arena, "--%s", text_at(option, "name"));
        const char *used = strstr(usage, arena_printf(&arena, "%s ", flag));
        row(name, "-", flag, text_at(option, "help"));
        if (used != NULL)
            choice_rows(name, flag, slice_of(used + strlen(flag) + 1), '|');
    }
}

static void completion_rows(const json_t *commands)
{
    for (size_t i = 0; i < json_array_size(commands); i++)
        command_rows(json_array_get(commands, i));
    row("", "-", "--help", "List the commands");
    row("", "-", "--version", "Print the version");
    for (const struct setting *one = setting_table; one < setting_table + setting_count; one++) {
        row("config", "get", one->key, one->help);
        row("config", "set", one->key, one->help);
        choice_rows("config", one->key, slice_of(choices_of(one)), ' ');
    }
}

static const struct {
    const char *line;
    void (*fill)(const json_t *commands);
} marks[] = {
    { "@COMMANDS@", man_commands },
    { "@SETTINGS@", man_settings },
    { "@ROWS@", completion_rows },
};

static void print_line(struct slice line, const json_t *commands)
{
    for (size_t i = 0; i < COUNT(marks); i++) {
        if (slice_equal(line, slice_of(marks[i].line))) {
            marks[i].fill(commands);
            return;
        }
    }
    printf("%.*s\n", (int)line.len, line.ptr);
}

int main(int argc, char **argv)
{
    struct buf template = { 0 };
    struct error err;
    json_t *help = json_loadf(stdin, 0, NULL);
    bool ok = (argc == 2 && help != NULL) ||
              fail(&err, ERR_USAGE, "Usage: airlock --help --json | make-manual TEMPLATE");
    ok = ok && file_read(argv[1], MIB, &template, &err);
    for (struct slice rest = buf_slice(&template), line; ok && slice_split(&rest, '\n', &line);)
        print_line(line, json_object_get(help, "commands"));
    json_decref(help);
    buf_free(&template);
    arena_free(&arena);
    return ok ? fflush(stdout) != 0 : error_report(&err);
}
