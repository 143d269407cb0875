#!/bin/sh
# What `./run test` does. Arguments go to pytest, and leave the linters out.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/setup.sh
. "$root/scripts/setup.sh"
cd "$root"

install_packages build test
offer_apparmor /
install_test_tools
build "$root/build/sanitized" -DAIRLOCK_TESTS=ON -DAIRLOCK_SANITIZE=ON
if [ $# = 0 ]; then
    build "$root/build"
    scripts/lint.sh
    set -- -q -n 3
fi
exec build/venv/bin/pytest "$@"
