"""The reader's CPU time on each format, at two sizes, and on photos with no writing.

./run bench reader
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import mean

from support.build import LIBEXEC
from support.documents import cell, docx, odf, paragraph, pdf, typeset, xlsx
from support.photos import as_jpeg, paper, scenery
from support.wire import pb

PHOTOS = Path("/usr/share/backgrounds/mate/nature")
LINE = "The boiler was serviced in March, and the café bill came to 12.50"
MAIL = f"From a Mon Mar  1 10:00:00 2027\nFrom: a@b.example\nSubject: Boiler\n\n{LINE}\n\n"
EVENT = f"BEGIN:VEVENT\nDTSTART;TZID=Europe/Paris:20270301T100000\nSUMMARY:{LINE}\nEND:VEVENT\n"
MAKERS = {
    "txt": lambda n: f"{LINE}\n".encode("cp1252") * n,
    "csv": lambda n: f'"{LINE}";1;2\n'.encode() * n,
    "html": lambda n: f"<p><b>{LINE}</b></p>".encode() * n,
    "pdf": lambda n: pdf(*[typeset([LINE] * 40)] * (n // 40 + 1)),
    "docx": lambda n: docx(paragraph(LINE) * n),
    "odt": lambda n: odf("text", f"<text:p>{LINE}</text:p>" * n),
    "xlsx": lambda n: xlsx({"A": f"<row>{cell(LINE) + cell(46000, 1) + cell(2)}</row>" * n}, [14]),
    "mbox": lambda n: MAIL.encode() * n,
    "ics": lambda n: f"BEGIN:VCALENDAR\n{EVENT * n}END:VCALENDAR\n".encode(),
}


def seconds(ending, lines):
    with tempfile.TemporaryFile() as file:
        file.write(MAKERS[ending](lines))
        file.flush()
        command = [LIBEXEC / "cell/reader", "--name", f"a.{ending}"]
        child = subprocess.Popen(command, stdin=file, stdout=subprocess.PIPE)
        assert pb.Reading.FromString(child.stdout.read()).text.count("café") >= lines
        usage = os.wait4(child.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime


print("format  1 line (ms)  10,000 lines (ms)  100,000 over 10,000")
for ending in MAKERS:
    one, some, many = (seconds(ending, lines) for lines in (1, 10_000, 100_000))
    print(f"{ending:6} {one * 1000:12.0f} {some * 1000:18.0f} {many / some:20.1f}")


def cpu_seconds(command, picture):
    """Children that have been waited for are counted too."""
    with tempfile.TemporaryFile() as file:
        file.write(picture)
        file.seek(0)
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        child = subprocess.Popen(command, stdin=file, **quiet)
        usage = os.wait4(child.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime


# Real photos, from Debian's package of them. A copy of the reader has no `glance` beside it.
photos = [path.read_bytes() for path in sorted(PHOTOS.glob("*.jpg"))]
with tempfile.TemporaryDirectory() as folder:
    readers = [LIBEXEC / "cell/reader", shutil.copy(LIBEXEC / "cell/reader", folder)]
    print("\npictures                  with a glance (ms)  OCR alone (ms)  ratio")
    for name, pictures in {
        f"{len(photos)} nature photos": photos,
        "scenery, 12 megapixels": [as_jpeg(scenery(1, 4000, 3000))],
        "a receipt": [as_jpeg(paper([LINE] * 12, size=(400, 280)))],
    }.items():
        now, alone = (mean(cpu_seconds([r], one) for one in pictures) for r in readers)
        print(f"{name:25} {now * 1000:18.0f} {alone * 1000:15.0f} {now / alone:6.2f}")
