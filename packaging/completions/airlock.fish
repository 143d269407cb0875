# Each row is "COMMAND WORD-BEFORE|OFFER|MEANING". Where no row fits, fish offers file names.
set -g __airlock_rows (string split \n -- '
@ROWS@
')

function __airlock_offers
    set -l words (commandline -opc)
    set -e words[1]
    set -l before "$words[-1]"
    string match -q -- '-*' (commandline -ct); and set before -
    set -l context (string escape --style=regex -- "$words[1] $before|")
    string replace -fr -- "^$context(.*?)\|" '$1'\t $__airlock_rows
end

complete -c airlock -f -n '__airlock_offers >/dev/null' -a '(__airlock_offers)'
