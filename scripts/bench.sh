#!/bin/sh
# What `./run bench [NAME]` does: runs tests/bench/bench_NAME.py on the optimized build.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/setup.sh
. "$root/scripts/setup.sh"
cd "$root"

name=${1:-speed}
[ $# = 0 ] || shift
if [ ! -f "tests/bench/bench_$name.py" ]; then
    say "There is no benchmark called $name. Choose one of:"
    find tests/bench -name 'bench_*.py' | sed 's/.*bench_\(.*\)\.py/  \1/' | sort >&2
    exit 2
fi
install_packages build test bench
install_test_tools
if [ "$name" = speed ] && [ ! -d build/nats ]; then
    # Only unpacked: once installed, it would listen on the network from every boot.
    (cd build && apt-get download -qq nats-server && dpkg-deb -x nats-server_*.deb nats) >&2
fi
build "$root/build"
AIRLOCK_TEST_BUILD=build PYTHONPATH=tests exec build/venv/bin/python "tests/bench/bench_$name.py" "$@"
