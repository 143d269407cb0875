#!/bin/sh
# What `./run test` does. Arguments go to pytest, and leave the linters out.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/setup.sh
. "$root/scripts/setup.sh"
cd "$root"

release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
install_packages build test "test-$release"
offer_apparmor /
install_test_tools & # mostly waits for downloads, so the build goes on meanwhile
installing=$!
build "$root/build"
build "$root/build/sanitized" -DAIRLOCK_TESTS=ON -DAIRLOCK_SANITIZE=ON \
    -DAIRLOCK_TABLES_FROM="$root/build/share/airlock/tables"
wait "$installing"
[ $# = 0 ] || exec build/venv/bin/pytest "$@"

# The linters use the time in which the tests wait.
nice -n 19 scripts/lint.sh >build/lint.log 2>&1 </dev/null &
linting=$!
status=0
build/venv/bin/pytest -q -n 3 || status=$?
if ! wait "$linting"; then
    cat build/lint.log
    say "The tests are above, but a linter failed."
    exit 1
fi
exit "$status"
