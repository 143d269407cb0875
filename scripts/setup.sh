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
        sed -n "s/^$need //p" "$root/scripts/packages.txt"
    done | sort -u
}

missing_packages() {
    # shellcheck disable=SC2046 # one word for each package
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' $(wanted_packages "$@") \
        2>/dev/null | sed -n 's/^installed //p')
    wanted_packages "$@" | grep -vxF "${installed:-none}" | tr '\n' ' '
}

# Every cell needs bwrap's --disable-userns, which came with 0.8.
check_bubblewrap() {
    command -v bwrap >/dev/null || return 0 # Airlock names it when it starts
    version=$(bwrap --version 2>/dev/null | sed -n 's/^bubblewrap //p')
    oldest=$(printf '0.8\n%s\n' "$version" | sort -V | head -n 1)
    [ "$oldest" != 0.8 ] || return 0
    say "Airlock needs bubblewrap 0.8 or later to build its walls."
    say "The version of $(command -v bwrap) is ${version:-not known}, so nothing was built."
    say "Upgrade the system: Debian 12 and Ubuntu 24.04 have a newer one, and Ubuntu 22.04 has not."
    say "Or install a newer bubblewrap, and put it first on PATH."
    exit 1
}

install_packages() {
    check_bubblewrap # before anything is installed in vain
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

# The profile for this checkout's builds, under the name given.
apparmor_profile() {
    launcher="$(cd "$root" && pwd -P)/build{,/sanitized}/libexec"
    sed "s|^profile airlock \"/usr{,/local}/libexec|profile $1 \"$launcher|" \
        "$root/packaging/apparmor/airlock"
}

# offer_apparmor SYSTEM_ROOT: only where cells cannot start without the profile.
offer_apparmor() {
    switch=${1%/}/proc/sys/kernel/apparmor_restrict_unprivileged_userns
    [ "$(cat "$switch" 2>/dev/null)" = 1 ] && [ "$(id -u)" != 0 ] || return 0
    name=airlock-$(cd "$root" && pwd -P | cksum | cut -d' ' -f1)
    file=${1%/}/etc/apparmor.d/$name
    [ ! -f "$file" ] || return 0
    say "This system lets Airlock build its walls only with an AppArmor profile."
    if (cd "$root" && pwd -P) | LC_ALL=C grep -q '[][{}*?^"\\|&@,#]'; then
        say "A profile cannot name this folder. Move Airlock to one with a plainer name."
        return 0
    fi
    mkdir -p "$root/build"
    apparmor_profile "$name" >"$root/build/$name"
    say "It lets the launcher in this folder's build/ make user namespaces, and is installed with:"
    say "  sudo install -m 644 '$root/build/$name' $file"
    say "  sudo apparmor_parser -r $file"
    [ -t 0 ] && command -v sudo >/dev/null || return 0
    printf 'Run these now? sudo may ask for your password. [y/N] ' >&2
    read -r answer || return 0
    case $answer in
    [yY]*)
        sudo install -m 644 "$root/build/$name" "$file" >&2 || return 0
        sudo apparmor_parser -r "$file" >&2 || sudo rm -f "$file" # so that it is offered again
        ;;
    esac
}

build_failed() {
    [ ! -f "$1" ] || grep -v "^\[[0-9]*/" "$1" | tail -n 60 >&2
    say "Airlock could not be built. It needs these packages, by their Debian names:"
    wanted_packages build | tr '\n' ' ' | fold -s -w 76 | sed 's/^/  /' >&2
    say ""
    exit 1
}

# build FOLDER [CMAKE OPTION]...: everything, or what $targets names.
build() {
    folder=$1
    shift
    check_bubblewrap
    mkdir -p "$folder"
    [ -x "$folder/bin/airlock" ] || say "Building Airlock. The first time takes a minute or two."
    (
        flock 9 # two ./run commands may start at once
        # shellcheck disable=SC2086 # one word for each target
        { [ -f "$folder/build.ninja" ] || cmake -G Ninja -S "$root" -B "$folder" "$@"; } &&
            cmake --build "$folder" --target ${targets:-all}
    ) 9>"$folder/lock" >"$folder/build.log" 2>&1 </dev/null || build_failed "$folder/build.log"
}

# The Python packages that tests use, in build/venv.
install_test_tools() {
    venv=$root/build/venv
    mkdir -p "$root/build"
    if [ ! -d "$root/build/sshd" ] && [ "$(id -u)" = 0 ]; then
        # Only unpacked: once installed, it would listen on the network from every boot.
        (cd "$root/build" && apt-get download -qq openssh-server &&
            dpkg-deb -x openssh-server_*.deb sshd) >&2
    fi
    if [ ! -d "$root/build/dovecot" ]; then # likewise
        (cd "$root/build" && apt-get download -qq dovecot-core dovecot-imapd &&
            for package in dovecot-*.deb; do dpkg-deb -x "$package" dovecot; done) >&2
    fi
    cmp -s "$root/tests/requirements.txt" "$venv/requirements.txt" && return 0
    say "Installing the Python packages in tests/requirements.txt into build/venv."
    python=/usr/bin/python3
    [ -x $python ] || python=python3
    [ -x "$venv/bin/pip" ] || $python -m venv "$venv"
    "$venv/bin/pip" install -q -r "$root/tests/requirements.txt" >&2
    cp "$root/tests/requirements.txt" "$venv/requirements.txt"
}
