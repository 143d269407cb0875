#!/bin/sh
# word_costs.sh DICT OUT: prices the words in the lists under DICT, for the meter.
# Each group of words has a share of 1,000, which its words split evenly; the shares add up to 1,000
# at most, and costs are rounded up. OUT holds the SHA-256 of its other lines, then "word cost" in
# byte order, with the cost in 256ths of a bit.
set -eu
export LC_ALL=C
dict=$1 out=$2

# price SHARE [LEAST-BITS] reads a group, and prints it priced. Only words that the meter would look
# up are counted.
price() {
    grep -av '[[:punct:][:space:][:cntrl:]]' | tr '[:upper:]' '[:lower:]' |
        sed 's/^Ä/ä/; s/^Ö/ö/; s/^Ü/ü/; s/^É/é/; s/^Á/á/' | sort -u >"$out.group"
    awk -v share="$1" -v least="${2:-0}" -v words="$(wc -l <"$out.group")" '
        NR == 1 { bits = log(words * 1000 / share) / log(2) }
        NR == 1 { cost = int(256 * (bits > least ? bits : least) + 1.001) }
        NF { printf "%s %05d\n", $0, cost }' "$out.group"
}

scowl() {
    for size in "$@"; do
        for list in "$dict"/scowl/english-*."$size" "$dict"/scowl/american-*."$size"; do
            if [ -f "$list" ]; then cat "$list"; fi
        done
    done
}

# Links are other names of the same lists, and the English lists are made from SCOWL.
other_lists() {
    find "$dict/" -maxdepth 1 -type f ! -name '*english*' ! -name 'README*' ! -name 'cracklib*' | sort
}

groups() {
    # SCOWL's smallest size does not rank its words, and these few are a third of any text.
    echo the a and of to for in or with is that | tr ' ' '\n' | price 190
    echo about after all an any are as at be before best but by can check compare 'do' does each find \
        from get has have how i if it its list look may more most my near no not on one our out per \
        should than their them 'then' there they this two under up we what when where whether which \
        who will without you your | tr ' ' '\n' | price 120
    scowl 10 | price 280
    scowl 20 | price 130
    scowl 35 | price 100
    scowl 40 50 | price 70
    scowl 55 60 70 | price 40
    scowl 80 | price 10
    # No less than METER_ENGLISH_BITS, by which the scan tells English from other languages.
    lists=$(other_lists | wc -l)
    other_lists | while read -r list; do
        { iconv -f UTF-8 -t UTF-8 "$list" >"$out.list" 2>/dev/null ||
            iconv -f ISO-8859-1 -t UTF-8 "$list" >"$out.list"; }
        price "$(awk -v lists="$lists" 'BEGIN { print 59 / lists }')" 21 <"$out.list"
    done
}

if [ ! -f "$dict/scowl/english-words.10" ]; then
    echo "The SCOWL word lists are not in $dict/scowl. Install the package scowl." >&2
    exit 1
fi
groups >"$out.all"
# A word in several groups keeps its lowest cost. The "" makes awk compare words as text.
sort "$out.all" | awk '$1 "" != last { print; last = $1 "" }' >"$out.list"
{ sha256sum <"$out.list" | cut -c 1-64 && cat "$out.list"; } >"$out.all"
mv "$out.all" "$out"
rm "$out.group" "$out.list"
