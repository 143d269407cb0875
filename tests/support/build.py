"""Where the programs under test are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("AIRLOCK_TEST_BUILD", ROOT / "build/sanitized")).resolve()
PROGRAM = BUILD / "bin/airlock"
LIBEXEC = BUILD / "libexec/airlock"
