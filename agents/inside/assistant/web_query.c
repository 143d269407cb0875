#include "agents/inside/assistant/web_query.h"

#include <string.h>
#include <sys/param.h>
#include <unicode/uchar.h>

#include "agents/inside/index/words.h"
#include "agents/inside/reader/lines.h"
#include "base/utf8.h"

enum { MESSAGE_BYTES = 4000, WORD_BYTES = 90, QUERY_BYTES = 280, TURNS_BACK = 6 };
/* Added to a word's length, which stands for how rare it is. */
enum { RANK_SUBJECT = 8, RANK_TOPIC = 20, RANK_NAME = 40, RANK_PICKED = 80 };
enum { RANK_BY_WORD = 0 }; /* for a line whose words are each ranked by what they are */
enum { LENGTH_COUNTED = 12 };
/* A message with more key words than these stands by itself. */
enum { KEYS_OF_A_FOLLOW_UP = 2, KEYS_IF_IT_REFERS_BACK = 4 };

/* These lists are folded, as index/words.h folds. */
static const char filler[] =
    "a about after all also am an and any are as at be been before best but by can could did do "
    "does done for from get give good had has have he her him his how i if in into is it its just "
    "know like long look make many may me mean means might more most much must my need no not now "
    "of on one or other our out over please really say says shall she should so some such take "
    "takes tell than that the their them then there these they think this those to up us very want "
    "was we were what when where which who whom whose why will with would yes you your find "
    "explain "
    "search online web page link article summarise summarize summary read again else whats dont "
    "doesnt im ive thats aber als auch auf aus bei bitte das dem den der des die du ein eine einem "
    "einen einer er es fur gibt hat ich im ist kann man mein meine mir mit nach nicht oder sie "
    "sind "
    "um und viel von wann warum welche welcher wer wie wir wird wo zu zum zur au aux avec ce cela "
    "combien comment dans de du elle en est et il je la le les mon ou par pour pourquoi quand que "
    "quel quelle qui quoi sont sur un une al como con cual cuando cuanto del donde el eso las lo "
    "los mi para por se una y che di e per een het hoe van voor wat";
static const char courtesies[] =
    "thanks thank thx cheers hello hi hey bye goodbye ok okay great perfect lovely nice cool fine "
    "helpful helps helped lot morning evening night got see sorry brilliant wonderful appreciate "
    "danke dank vielen schon hallo guten tag tschuss super merci beaucoup bonjour salut gracias "
    "muchas hola adios grazie ciao obrigado obrigada bedankt спасибо привет ありがとう 谢谢";
static const char back_references[] =
    "it its that this they them their those these he him his she her one ones else instead "
    "es dort davon dafur dazu er cela ca elle eso ello";
static const char continuations[] = "and but also so und aber et mais y pero";
static const char before_german_nouns[] = "der die das den dem ein eine einen viel viele";
static const char before_subjects[] = "of about von de";
/* The lines of a brief. Those of the second kind say little to a search. */
static const char picked_labels[] = "keywords place code";
static const char other_labels[] =
    "task dates date quantity budget price debt income adults children infants people pets nights "
    "rooms bedrooms bathrooms meals tickets cars drivers bags items options";

/* One message, while its words are taken. */
struct message {
    struct web_query *query;
    struct arena *arena;
    bool of_topic;
    size_t word_count, key_count;
    bool courteous;   /* "thanks" */
    bool has_name;    /* "Lisbon" */
    bool refers_back; /* "is it open?" */
    bool continues;   /* "and in May?", "what about May?" */
    bool is_brief;
};

/* What the earlier words of a line say about the next. */
struct lead_up {
    bool starts_sentence;
    bool after_article;
    int rank_of_plain_words;
};

static bool is_alphanumeric_at(struct slice text)
{
    return text.len > 0 && u_isalnum(utf8_next(&text));
}

/* A word may end in a mark, such as a vowel sign. */
static bool may_end_word(int32_t point)
{
    if (point <= 0)
        return false;
    return u_isalnum(point) || (U_GET_GC_MASK(point) & U_GC_M_MASK) != 0;
}

/* Without the punctuation around it, which a search service might take for an operator. */
static struct slice bare(struct slice piece)
{
    while (piece.len > 0 && !is_alphanumeric_at(piece))
        utf8_next(&piece);
    struct slice rest = piece;
    size_t len = 0;
    while (rest.len > 0) {
        int32_t point = utf8_next(&rest);
        if (may_end_word(point))
            len = piece.len - rest.len;
    }
    piece.len = len;
    if (slice_ends(piece, "'s"))
        piece.len -= strlen("'s");
    else if (slice_ends(piece, "’s"))
        piece.len -= strlen("’s");
    return utf8_prefix(piece, WORD_BYTES);
}

static struct slice folded(struct slice piece, struct arena *arena)
{
    struct buf joined = { 0 };
    struct word word = { 0 };
    while (words_next(&piece, &word))
        buf_append(&joined, buf_slice(&word.folded));
    buf_free(&word.folded);
    return slice_of(arena_take(arena, &joined));
}

bool is_filler(struct slice word)
{
    return word_in(word, filler);
}

static void add_word(struct message *message, struct slice word, int rank)
{
    struct web_query *query = message->query;
    message->key_count++;
    rank += (int)MIN(word.len, LENGTH_COUNTED);
    if (message->of_topic)
        rank += RANK_TOPIC;
    struct slice plain = folded(word, message->arena);
    for (size_t i = 0; i < query->count; i++) {
        struct key_word *known = &query->words[i];
        if (!slice_equal(folded(slice_of(known->text), message->arena), plain))
            continue;
        if (rank > known->rank)
            known->rank = rank;
        return;
    }
    if (query->count < KEY_WORDS_MAX)
        query->words[query->count++] =
            (struct key_word){ arena_text(message->arena, word), rank, message->of_topic };
}

static bool take_address(struct message *message, struct slice piece)
{
    static const char before_target[] = "]("; /* in Markdown's [words](address) */
    const char *link = memmem(piece.ptr, piece.len, before_target, strlen(before_target));
    if (link != NULL)
        piece = slice_skip(piece, (size_t)(link - piece.ptr) + strlen(before_target));
    while (piece.len > 0 && strchr("<(\"'", piece.ptr[0]) != NULL)
        piece = slice_skip(piece, 1);
    bool whole = slice_starts(piece, "http://") || slice_starts(piece, "https://");
    if (!whole && !slice_starts(piece, "www."))
        return false;
    /* A closing bracket is the address's own if it has an opening one, as on Wikipedia. */
    bool has_bracket = memchr(piece.ptr, '(', piece.len) != NULL;
    const char *punctuation = has_bracket ? ".,;:!?>\"'" : ".,;:!?>\"')";
    while (strchr(punctuation, piece.ptr[piece.len - 1]) != NULL)
        piece.len--;
    struct web_query *query = message->query;
    const char *scheme = whole ? "" : "https://";
    if (query->address_count < GIVEN_ADDRESSES_MAX)
        query->addresses[query->address_count++] =
            arena_printf(message->arena, "%s%.*s", scheme, (int)piece.len, piece.ptr);
    return true;
}

/* In "how long does it take to boil an egg", the "it" stands for nothing. */
static bool is_empty_subject(struct slice word, struct slice rest)
{
    struct slice verb;
    if (!word_in(word, "it") || !slice_split(&rest, ' ', &verb))
        return false;
    return slice_starts(rest, "to ");
}

/* By its capital. But German gives every noun one, and some people write "Thank You". */
static bool looks_like_name(const struct message *message, const struct lead_up *lead_up,
                            struct slice word, struct slice plain)
{
    if (lead_up->starts_sentence || lead_up->after_article || word.len <= 1)
        return false;
    bool only_thanks_so_far = message->courteous && message->key_count == 0;
    if (only_thanks_so_far && (word_in(plain, courtesies) || is_filler(plain)))
        return false;
    return u_isupper(utf8_next(&word));
}

/* `piece` is the word with its punctuation. */
static void note_lead_up(struct lead_up *lead_up, struct slice piece, struct slice plain)
{
    lead_up->after_article = word_in(plain, before_german_nouns);
    lead_up->starts_sentence = strchr(".?!", piece.ptr[piece.len - 1]) != NULL;
    /* In "the lifespan of a heat pump", the page to find is the heat pump's. */
    if (word_in(plain, before_subjects))
        lead_up->rank_of_plain_words = RANK_SUBJECT;
}

/* Notes the signs that the message leans on an earlier one. `rest` is what follows the word. */
static void note_leaning(struct message *message, struct slice plain, struct slice rest)
{
    message->word_count++;
    if (message->word_count == 1 && word_in(plain, continuations))
        message->continues = true;
    if (message->word_count == 2 && word_in(plain, "about"))
        message->continues = true;
    if (word_in(plain, back_references) && !is_empty_subject(plain, rest))
        message->refers_back = true;
}

static void take_line(struct message *message, struct slice line, int rank)
{
    struct lead_up lead_up = { .starts_sentence = true };
    struct slice piece;
    while (slice_split(&line, ' ', &piece)) {
        struct slice word = bare(piece);
        if (word.len == 0 || take_address(message, slice_trim(piece)))
            continue;
        struct slice plain = folded(word, message->arena);
        bool is_name = looks_like_name(message, &lead_up, word, plain);
        note_lead_up(&lead_up, piece, plain);
        note_leaning(message, plain, line);
        if (is_name)
            message->has_name = true;
        /* "Great Britain" and "the US" are names, whatever else those words are. */
        if (!is_name && word_in(plain, courtesies))
            message->courteous = true;
        else if (rank != RANK_BY_WORD)
            add_word(message, word, rank);
        else if (is_name)
            add_word(message, word, RANK_NAME);
        else if (!is_filler(plain))
            add_word(message, word, lead_up.rank_of_plain_words);
    }
}

static struct message take_message(struct web_query *query, const char *text, bool of_topic,
                                   struct arena *arena)
{
    struct message message = { .query = query, .arena = arena, .of_topic = of_topic };
    struct slice rest = utf8_prefix(slice_of(text), MESSAGE_BYTES);
    struct slice line;
    for (bool first = true; slice_split(&rest, '\n', &line); first = false) {
        struct slice value = line;
        struct slice label = slice_of("");
        if (!first && memchr(line.ptr, ':', line.len) != NULL)
            slice_split(&value, ':', &label);
        if (word_in(label, picked_labels)) {
            message.is_brief = true;
            int rank = word_in(label, "place") ? RANK_NAME : RANK_PICKED;
            take_line(&message, value, rank);
        } else if (!word_in(label, other_labels)) {
            take_line(&message, line, RANK_BY_WORD);
        }
    }
    return message;
}

/* "What is ferritin?" stands by itself, though it is short. "What is the price?" does not. */
static bool asks_what_it_is(struct slice text)
{
    static const char *const openings[] = { "what is ", "what are ", "what's ", "who is ",
                                            "who was " };
    for (size_t i = 0; i < COUNT(openings); i++)
        if (starts_in_any_case(text, openings[i]))
            return !starts_in_any_case(slice_skip(text, strlen(openings[i])), "the ");
    return false;
}

static bool leans_on_topic(const struct message *message, const char *text)
{
    if (message->is_brief)
        return false;
    if (message->continues || message->key_count == 0)
        return true;
    if (message->refers_back)
        return message->key_count <= KEYS_IF_IT_REFERS_BACK;
    if (message->has_name || asks_what_it_is(slice_of(text)))
        return false;
    return message->key_count <= KEYS_OF_A_FOLLOW_UP;
}

/* Adds the words of the latest question that stood by itself. */
static void take_topic(struct web_query *query, const Pb__Task *task, struct arena *arena)
{
    const char *topic = NULL;
    int turns = 0;
    for (size_t i = task->n_transcript - 1; i > 0 && turns < TURNS_BACK; i--) {
        const Pb__Message *earlier = task->transcript[i - 1];
        if (earlier->role != PB__MESSAGE__ROLE__USER)
            continue;
        turns++;
        struct web_query alone = { 0 };
        struct message message = take_message(&alone, earlier->text, true, arena);
        if (message.key_count > 0 || alone.address_count > 0)
            topic = earlier->text;
        if (alone.address_count > 0 || !leans_on_topic(&message, earlier->text))
            break;
    }
    if (topic == NULL)
        return;
    query->follow_up = true;
    query->topic = topic;
    take_message(query, topic, true, arena);
}

/* After a question about Lisbon, "and Porto?" asks the same of Porto alone. */
static void drop_names_of_topic(struct web_query *query)
{
    size_t kept = 0;
    for (size_t i = 0; i < query->count; i++) {
        int rank = query->words[i].rank - RANK_TOPIC;
        bool is_name = rank >= RANK_NAME && rank < RANK_PICKED;
        if (!query->words[i].of_topic || !is_name)
            query->words[kept++] = query->words[i];
    }
    query->count = kept;
}

struct web_query web_query_of(const Pb__Task *task, struct arena *arena)
{
    struct web_query query = { 0 };
    if (task->n_transcript == 0)
        return query;
    const char *text = task->transcript[task->n_transcript - 1]->text;
    struct message message = take_message(&query, text, false, arena);
    query.own_count = query.count;
    if (query.address_count > 0)
        return query;
    query.courtesy = message.courteous && message.key_count == 0;
    if (!query.courtesy && leans_on_topic(&message, text))
        take_topic(&query, task, arena);
    if (message.continues && message.has_name && !message.refers_back)
        drop_names_of_topic(&query);
    return query;
}

/* How many words outrank this one. Of two with the same rank, the earlier does. */
static size_t count_above(const struct web_query *query, size_t index)
{
    size_t above = 0;
    for (size_t i = 0; i < query->count; i++) {
        int lead = query->words[i].rank - query->words[index].rank;
        if (lead > 0 || (lead == 0 && i < index))
            above++;
    }
    return above;
}

const char *web_query_text(const struct web_query *query, size_t most, struct arena *arena)
{
    struct buf text = { 0 };
    for (size_t step = 0; step < query->count; step++) {
        size_t i = (step + query->own_count) % query->count; /* the topic comes first */
        const char *word = query->words[i].text;
        if (count_above(query, i) >= most || text.len + strlen(word) > QUERY_BYTES)
            continue;
        if (text.len > 0)
            buf_putc(&text, ' ');
        buf_puts(&text, word);
    }
    return arena_take(arena, &text);
}
