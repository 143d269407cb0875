#!/bin/sh
# Formats the C and Python that git tracks, or would.
set -eu
cd "$(dirname "$0")/.."
git ls-files -zco --exclude-standard '*.c' '*.h' | xargs -0 clang-format -i
build/venv/bin/ruff check --quiet --select I --fix .
build/venv/bin/ruff format --quiet .
