#!/bin/sh
# Runs every linter, on the files or folders given, or else on the whole tree. `./run test` must
# have made the sanitized build, whose compile commands clang-tidy reads.
set -eu
cd "$(dirname "$0")/.."
[ $# != 0 ] || set -- .

# each PATTERN COMMAND...: runs the command on the files that match, a few at a time on each core.
each() {
    pattern=$1
    shift
    printf '%s\n' "$files" | grep -E "$pattern" | xargs -r -n 8 -P "$(nproc)" "$@"
}

files=$(find "$@" \( -name build -o -name .git \) -prune -o -type f -print)
each '\.[ch]$' clang-format --dry-run --Werror
each '\.py$' build/venv/bin/ruff check --quiet
each '\.py$' build/venv/bin/ruff format --quiet --diff
each '(\.sh|(^|/)run)$' shellcheck -x
each '\.c$' clang-tidy --quiet -p build/sanitized --extra-arg=-fno-caret-diagnostics
each '\.c$' clang-query -p build/sanitized --extra-arg=-w -f scripts/assignments.query \
    >build/assignments.txt
if grep -A1 'binds here' build/assignments.txt; then
    exit 1
fi
echo "The linters found nothing."
