/* A name is cut into words, and each run of up to three is looked up without its spaces. So
 * "recovery codes" also finds RecoveryCodes and recoverycodes, but "key" does not find Keynote. */
#include "agents/cell/sharing/name_words.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/letters.h"
#include "base/utf8.h"

enum sense {
    ORDINARY,
    SECRET,   /* it means a secret wherever it stands, unless the name is ABOUT it */
    IF_ALONE, /* it has everyday meanings too, so it counts only among FILLER */
    FILLER,
    ABOUT,      /* "password policy" */
    NO_WRITING, /* an ending of a file that nobody keeps passwords in */
    PICTURE,    /* "wallet.jpg" more likely shows a wallet */
    SENSES,
};

/* English, German, French and Spanish, and the commonest words of some other languages. */
static const char *const phrases[SENSES] = {
    [ORDINARY] = "",
    [SECRET] =
        "password,passwords,passwd,passphrase,passphrases,passcodes,logins,login details,"
        "recovery code,recovery codes,recovery key,recovery keys,recovery phrase,backup code,"
        "backup codes,backup verification code,backup verification codes,seed phrase,seed words,"
        "secret key,secret phrase,private key,private keys,privkey,api key,api keys,api token,"
        "access token,pin codes,pin numbers,2fa,totp,otp export,otp accounts,authenticator,"
        "two factor codes,paper wallet,crypto wallet,bitcoin wallet,btc wallet,ethereum wallet,"
        "eth wallet,monero wallet,wallet seed,wallet backup,default wallet,electrum wallet,"
        "passwort,passwörter,passwoerter,passworte,passwortliste,kennwort,kennwörter,kennwoerter,"
        "kennwortliste,zugangsdaten,anmeldedaten,logindaten,geheimzahl,geheimzahlen,tan liste,"
        "pin liste,wiederherstellungscode,wiederherstellungscodes,wiederherstellungsschlüssel,"
        "wiederherstellungsschluessel,wiederherstellungsphrase,ersatzcodes,privater schlüssel,"
        "mot de passe,mots de passe,mdp,code de récupération,codes de récupération,"
        "clé de récupération,phrase de récupération,codes de secours,clé privée,clés privées,"
        "phrase secrète,codes secrets,identifiants de connexion,"
        "contraseña,contraseñas,claves de acceso,clave privada,claves privadas,frase semilla,"
        "código de recuperación,códigos de recuperación,clave de recuperación,"
        "frase de recuperación,códigos de respaldo,códigos de seguridad,claves bancarias,"
        "codici di recupero,senha,senhas,wachtwoord,wachtwoorden,lösenord,hasła,пароль,пароли,"
        "密码,密碼,パスワード,비밀번호,"
        "bitwarden,lastpass,keepass,keepassxc,dashlane,nordpass,enpass,roboform,proton pass,"
        "proton recovery,authy,andotp,2fas,aegis export,aegis backup,metamask",
    [IF_ALONE] =
        "wallet,wallets,keys,seed,mnemonic,secrets,tokens,token,pin,pins,passcode,pw,pws,pwd,otp,"
        "mfa,credentials,emergency kit,recovery kit,schlüssel,pin nummern,notfallkit,zugänge,"
        "identifiants,clés,codes pin,kit d urgence,kit de secours,portefeuille crypto,claves,"
        "credenciales,kit de emergencia,monedero,billetera",
    [FILLER] = "my,our,all,old,new,copy,of,and,list,backup,export,codes,bank,card,crypto,bitcoin,"
               "meine,unsere,alle,alt,neu,kopie,und,liste,sicherung,mes,nos,copie,de,des,et,"
               "sauvegarde,mis,mi,copia,y,lista,banco",
    [ABOUT] = "how,guide,tips,policy,instructions,manual,tutorial,setup,reset,changed,expired,"
              "protected,receipt,invoice,subscription,letter,anleitung,richtlinie,tipps,rechnung,"
              "quittung,zurücksetzen,vergessen,ändern,geschützt,comment,conseils,politique,facture,"
              "reçu,oublié,réinitialisation,protégé,cómo,guía,consejos,política,factura,recibo,"
              "restablecer,protegido",
    [NO_WRITING] = ("mp3,m4a,flac,ogg,mp4,mkv,mov,epub,ics,svg,css,scss,c,h,cpp,go,rs,java,py,rb,"
                    "php,js,jsx,ts,tsx,vue,exe,msi,deb,rpm,dmg,appimage"),
    [PICTURE] = "jpg,jpeg,png,heic,gif,webp",
};

/* German joins words, as in Bankpasswörter. These are folded already. */
static const char *const secret_word_ends[] = { "passwort", "passworter", "passwoerter",
                                                "kennwort", "kennworter", "zugangsdaten",
                                                "passwords" };

enum { RUN_MAX = 3 };

struct term {
    struct slice letters;
    enum sense sense;
};

/* A hash table, since it is asked several times for every name in the shared folders. */
enum { SLOTS = 4096 };
struct vocabulary {
    struct term slots[SLOTS];
};

/* A name's letters and digits, folded, and where each word starts among them. */
struct words {
    struct buf letters;
    size_t starts[NAME_MAX + 1];
    size_t count;
};

static bool is_combining_accent(int32_t character)
{
    return character >= 0x300 && character <= 0x36F;
}

/* A word also ends where digits begin or end, and before a capital that follows a small letter. */
static bool starts_word(int32_t before, int32_t character)
{
    if (before == 0)
        return true;
    if (!isascii(before) || !isascii(character))
        return false;
    if (islower(before) && isupper(character))
        return true;
    return (isdigit(before) != 0) != (isdigit(character) != 0);
}

/* The caller frees `out->letters`. */
static void cut_into_words(struct slice rest, struct words *out)
{
    out->letters = (struct buf){ 0 };
    out->count = 0;
    int32_t before = 0;
    while (rest.len > 0 && out->count < NAME_MAX) {
        uint8_t first_byte = (uint8_t)rest.ptr[0];
        int32_t character = utf8_next(&rest);
        if (character < 0)
            character = first_byte; /* a name from an old disk is in Latin-1 */
        if (is_combining_accent(character))
            continue;
        int32_t letter = letter_folded(character);
        if (letter == 0) {
            before = 0;
            continue;
        }
        if (starts_word(before, character)) {
            out->starts[out->count] = out->letters.len;
            out->count++;
        }
        utf8_put(&out->letters, letter);
        before = character;
    }
    out->starts[out->count] = out->letters.len;
}

static struct slice run_of(const struct words *words, size_t first, size_t count)
{
    size_t start = words->starts[first];
    return (struct slice){ words->letters.ptr + start, words->starts[first + count] - start };
}

/* The slot that holds these letters, or else the empty one where they would go. */
static size_t slot_of(const struct vocabulary *vocabulary, struct slice letters)
{
    size_t hash = 0;
    for (size_t i = 0; i < letters.len; i++)
        hash = hash * 31 + (uint8_t)letters.ptr[i];
    size_t slot = hash % SLOTS;
    while (vocabulary->slots[slot].sense != ORDINARY &&
           !slice_equal(vocabulary->slots[slot].letters, letters))
        slot = (slot + 1) % SLOTS;
    return slot;
}

static enum sense sense_of(const struct vocabulary *vocabulary, struct slice letters)
{
    return vocabulary->slots[slot_of(vocabulary, letters)].sense;
}

const struct vocabulary *vocabulary_make(struct arena *arena)
{
    struct vocabulary *vocabulary = arena_alloc(arena, sizeof *vocabulary);
    for (enum sense sense = SECRET; sense < SENSES; sense++) {
        struct slice rest = slice_of(phrases[sense]);
        struct slice phrase;
        while (slice_split(&rest, ',', &phrase)) {
            struct words words;
            cut_into_words(phrase, &words);
            struct slice letters = slice_of(arena_take(arena, &words.letters));
            vocabulary->slots[slot_of(vocabulary, letters)] = (struct term){ letters, sense };
        }
    }
    return vocabulary;
}

static enum sense sense_of_word(const struct vocabulary *vocabulary, struct slice word)
{
    if (isdigit((uint8_t)word.ptr[0]))
        return FILLER;
    for (size_t i = 0; i < COUNT(secret_word_ends); i++)
        if (slice_ends(word, secret_word_ends[i]))
            return SECRET;
    return sense_of(vocabulary, word);
}

/* Takes the longest phrase that starts at the word `*at`, or else that one word. */
static enum sense take_phrase(const struct vocabulary *vocabulary, const struct words *words,
                              size_t *at)
{
    size_t first = *at;
    for (size_t count = RUN_MAX; count > 1; count--) {
        if (first + count > words->count)
            continue;
        enum sense sense = sense_of(vocabulary, run_of(words, first, count));
        if (sense == SECRET || sense == IF_ALONE) {
            *at += count;
            return sense;
        }
    }
    *at += 1;
    return sense_of_word(vocabulary, run_of(words, first, 1));
}

/* A word says what the name is about only at its start, at its end, or right after the secret. So
 * "Passwords for the invoice portal" is still withheld. */
static bool words_suggest_secret(const struct vocabulary *vocabulary, const struct words *words,
                                 bool is_document)
{
    size_t counts[SENSES] = { 0 };
    enum sense last = FILLER;
    for (size_t at = 0; at < words->count;) {
        bool is_first = at == 0;
        enum sense sense = take_phrase(vocabulary, words, &at);
        if (sense == ABOUT && (is_first || last == SECRET))
            return false;
        counts[sense]++;
        if (sense != FILLER)
            last = sense;
    }
    if (last == ABOUT)
        return false;
    if (counts[SECRET] > 0)
        return true;
    size_t others = counts[ORDINARY] + counts[ABOUT] + counts[NO_WRITING] + counts[PICTURE];
    return is_document && counts[IF_ALONE] > 0 && others == 0;
}

static enum sense sense_of_ending(const struct vocabulary *vocabulary, const char *ending)
{
    struct words words;
    cut_into_words(slice_of(ending), &words);
    enum sense sense = sense_of(vocabulary, buf_slice(&words.letters));
    buf_free(&words.letters);
    return sense;
}

bool name_suggests_secret(const struct vocabulary *vocabulary, const char *untrusted_name,
                          bool is_folder)
{
    struct slice stem = slice_of(untrusted_name);
    enum sense of_ending = ORDINARY;
    const char *dot = strrchr(untrusted_name, '.');
    if (dot != NULL && !is_folder) {
        of_ending = sense_of_ending(vocabulary, dot);
        if (strchr(dot, ' ') == NULL && of_ending != SECRET)
            stem.len = (size_t)(dot - untrusted_name);
    }
    if (of_ending == NO_WRITING)
        return false;
    struct words words;
    cut_into_words(stem, &words);
    bool suggests = words_suggest_secret(vocabulary, &words, !is_folder && of_ending != PICTURE);
    buf_free(&words.letters);
    return suggests;
}
