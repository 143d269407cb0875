#!/bin/sh
# word_costs.sh DICT OUT: prices the words in the lists under DICT, for the meter.
#
# Each language has a code of its own. Each group of its words has a share of 1,000, which those words
# split evenly. A language's shares add up to 1,000 at most, and costs are rounded up.
#
# OUT holds the SHA-256 of its other lines, then a line for each word in byte order, such as
# "hotel 3391 d2530 f2400". A cost is in 256ths of a bit. The English one comes first, and each of the
# others has its language's letter from languages.c. Each draft names that SHA-256.
#
# To price another language, install its list in DICT and build again. Debian's Spanish and French
# lists have no names of places, and the Spanish one lacks many modern words, so those are spelled out.
set -eu
export LC_ALL=C
dict=$1 out=$2
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# Keeps the words that the meter would look up, once each and in lower case.
tidy() {
    grep -av '[[:punct:][:space:][:cntrl:]]' | grep -a . | tr '[:upper:]' '[:lower:]' |
        sed 's/^Ä/ä/; s/^Ö/ö/; s/^Ü/ü/; s/^É/é/; s/^Á/á/' | sort -u
}

# price LETTER SHARE reads a group, and prints it priced.
price() {
    tidy >"$work/group"
    awk -v letter="$1" -v share="$2" -v words="$(wc -l <"$work/group")" '
        NR == 1 { cost = int(256 * log(words * 1000 / share) / log(2) + 1.001) }
        { printf "%s %s%05d\n", $0, letter, cost }' "$work/group"
}

scowl() {
    for size in "$@"; do
        for list in "$dict"/scowl/english-*."$size" "$dict"/scowl/american-*."$size"; do
            if [ -f "$list" ]; then cat "$list"; fi
        done
    done
}

english() {
    # SCOWL's smallest size does not rank its words, and these few are a third of any text.
    echo the a and of to for in or with is that | tr ' ' '\n' | price '' 202
    echo about after all an any are as at be before best but by can check compare 'do' does each find \
        from get has have how i if it its list look may more most my near no not on one our out per \
        should than their them 'then' there they this two under up we what when where whether which \
        who will without you your | tr ' ' '\n' | price '' 128
    scowl 10 | price '' 298
    scowl 20 | price '' 138
    scowl 35 | price '' 106
    scowl 40 50 | price '' 75
    scowl 55 60 70 | price '' 42
    scowl 80 | price '' 11
}

# The other lists do not say which words are common, so common_words/ does. Each file has two
# paragraphs: the little words of any sentence, and what a household asks about.
# common LANGUAGE PARAGRAPH
common() {
    awk -v RS= -v wanted="$2" 'NR == wanted' "$here/common_words/$1.txt" | tr ' ' '\n'
}

# without_forms RULES drops each long word that is another word with an ending. That halves the table,
# and the meter still prices such a word by the endings in languages.c. The rule "ons:er" says that
# "parlons" is a form of "parler", and the rule "s" that "maisons" is one of "maison".
without_forms() {
    tidy >"$work/forms"
    awk -v rules="$1" '
        function has_base(word, among,    size, ending, base) {
            for (size = 1; size <= 7; size++) {
                ending = substr(word, length(word) - size + 1)
                if (!(ending in replaces))
                    continue
                base = substr(word, 1, length(word) - size) replaces[ending]
                if (base in among)
                    return 1
            }
            return 0
        }
        BEGIN {
            for (i = split(rules, rule); i > 0; i--) {
                split(rule[i] ":", part, ":")
                replaces[part[1]] = part[2]
            }
        }
        FNR == 1 { pass++ }
        pass == 1 { listed[$0] = 1 }
        pass == 2 && (length($0) <= 7 || !has_base($0, listed)) { kept[$0] = 1 }
        pass == 3 && ($0 in kept || !has_base($0, kept))' "$work/forms" "$work/forms" "$work/forms"
}

short_words() {
    awk 'length($0) <= 8' "$1"
}

# A word that the list's compounds often start or end with is a common one.
compound_parts() {
    awk '
        NR == FNR { listed[$0] = 1; next }
        {
            for (size = 4; size <= length($0) - 4; size++) {
                last = substr($0, size + 1)
                if (!(last in listed))
                    continue
                first = substr($0, 1, size)
                if (!(first in listed))
                    sub(/s$/, "", first)
                if (first in listed) {
                    uses[first]++
                    uses[last]++
                }
            }
        }
        END { for (word in uses) if (uses[word] >= 4) print word }' "$1" "$1"
}

german() {
    without_forms 'e em en er es n s st t et nen ere erem eren erer eres ste stem sten ster stes
        te:en ten:en test:en tet:en est:en end:en ende:en endem:en enden:en ender:en endes:en' \
        <"$dict/ngerman" >"$work/german"
    common german 1 | price d 200
    common german 2 | price d 300
    compound_parts "$work/german" | price d 250
    short_words "$work/german" | price d 100
    price d 150 <"$work/german"
}

spanish() {
    common spanish 1 | price s 250
    common spanish 2 | price s 300
    short_words "$dict/spanish" | price s 250
    price s 200 <"$dict/spanish"
}

french() {
    # The list writes "oeu" for "œu". The meter reads "lave-vaisselle" as two words. The last two
    # lines of rules are for tenses that nobody asks a question in: the meter spells those out.
    sed '/oeu/ { p; s/oeu/œu/; }' "$dict/french" | tr "'-" '[\n*]' |
        without_forms 's ent:er ez:er ons:er é:er ée:er és:er ées:er ait:er ais:er aient:er
            ions:er iez:er era:er erai:er erez:er erons:er eront:er erait:er erais:er eraient:er
            a:er ai:er as:er ât:er âmes:er âtes:er èrent:er asse:er asses:er assent:er
            assiez:er assions:er eras:er eriez:er erions:er' \
            >"$work/french"
    common french 1 | price f 250
    common french 2 | price f 300
    short_words "$work/french" | price f 250
    price f 200 <"$work/french"
}

# Any other list that is installed. Links are other names of the same lists, and the English lists
# are made from SCOWL.
others() {
    find "$dict/" -maxdepth 1 -type f ! -name '*english*' ! -name 'README*' ! -name 'cracklib*' \
        ! -name ngerman ! -name spanish ! -name french | while read -r list; do
        iconv -f UTF-8 -t UTF-8 "$list" >"$work/list" 2>/dev/null ||
            iconv -f ISO-8859-1 -t UTF-8 "$list" >"$work/list"
        cat "$work/list"
    done | price o 1000
}

# Joins the sorted lines of a word into one, with the lowest cost in each language. The "" makes awk
# compare words as text.
join_costs() {
    awk '
        $1 "" != word {
            if (NR > 1)
                printf "\n"
            word = $1 ""
            priced = "none"
            printf "%s", word
        }
        {
            letter = substr($2, 1, length($2) - 5)
            if (letter != priced)
                printf " %s%d", letter, substr($2, length($2) - 4) + 0
            priced = letter
        }
        END { printf "\n" }'
}

for list in scowl/english-words.10 ngerman spanish french; do
    if [ ! -f "$dict/$list" ]; then
        echo "$dict/$list is missing. Install the packages scowl, wngerman, wspanish and wfrench." >&2
        exit 1
    fi
done
for language in english german spanish french others; do
    "$language"
done >"$work/priced"
sort "$work/priced" | join_costs >"$work/lines"
{ sha256sum <"$work/lines" | cut -c 1-64 && cat "$work/lines"; } >"$out.new"
mv "$out.new" "$out"
