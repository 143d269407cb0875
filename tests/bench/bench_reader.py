"""The reader's CPU time on each format, at two sizes.

./run bench reader
"""

import os
import subprocess
import tempfile

from support.build import LIBEXEC
from support.documents import cell, docx, odf, paragraph, pdf, typeset, xlsx
from support.wire import pb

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
