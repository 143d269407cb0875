# shellcheck shell=sh
# Set-up steps for ./run and its helpers, which set $root. All talk goes to standard error, so
# that `./run ... --json` prints JSON alone.
: "${root:?}"

say() {
    printf '%s\n' "$*" >&2
}

# wanted_packages NEED...: the packages for "build", "test", or both.
wanted_packages() {
    for need in "$@"; do
        sed -n "s/^$need //p" "$root"/scripts/packages*.txt
    done | sort -u
}

missing_packages() {
    # shellcheck disable=SC2046 # one word for each package
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' $(wanted_packages "$@") \
        2>/dev/null | sed -n 's/^installed //p')
    wanted_packages "$@" | grep -vxF "${installed:-none}" | tr '\n' ' '
}

install_packages() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || return 0
    missing=$(missing_packages "$@")
    [ -n "$missing" ] || return 0
    say "Airlock needs these packages, and will install them with apt-get:"
    say "$missing" 2>&1 | fold -s -w 76 | sed 's/^/  /' >&2
    as_root=
    if [ "$(id -u)" != 0 ]; then
        if ! command -v sudo >/dev/null; then
            say "There is no sudo here. Ask an administrator to run:"
            say "  apt-get install $missing"
            exit 1
        fi
        say "That takes sudo, which may ask for your password."
        as_root=sudo
    fi
    $as_root apt-get update -qq </dev/null >&2 || say "The package lists could not all be updated."
    # shellcheck disable=SC2086 # one word for each package
    $as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends $missing </dev/null >&2
}

build_failed() {
    [ ! -f "$1" ] || grep -v "^\[[0-9]*/" "$1" | tail -n 60 >&2
    say "Airlock could not be built. It needs these packages, by their Debian names:"
    wanted_packages build | tr '\n' ' ' | fold -s -w 76 | sed 's/^/  /' >&2
    say ""
    exit 1
}

# build FOLDER [CMAKE OPTION]...
build() {
    folder=$1
    shift
    mkdir -p "$folder"
    [ -x "$folder/bin/airlock" ] || say "Building Airlock. The first time takes a minute or two."
    (
        flock 9 # two ./run commands may start at once
        { [ -f "$folder/build.ninja" ] || cmake -G Ninja -S "$root" -B "$folder" "$@"; } &&
            cmake --build "$folder"
    ) 9>"$folder/lock" >"$folder/build.log" 2>&1 </dev/null || build_failed "$folder/build.log"
}

# The Python packages that tests use, in build/venv.
install_test_tools() {
    venv=$root/build/venv
    mkdir -p "$root/build"
    cat "$root"/tests/requirements*.txt >"$root/build/wanted.txt"
    cmp -s "$root/build/wanted.txt" "$venv/requirements.txt" && return 0
    say "Installing the Python packages in tests/requirements.txt into build/venv."
    python=/usr/bin/python3
    [ -x $python ] || python=python3
    [ -x "$venv/bin/pip" ] || $python -m venv "$venv"
    "$venv/bin/pip" install -q -r "$root/build/wanted.txt" >&2
    cp "$root/build/wanted.txt" "$venv/requirements.txt"
}
