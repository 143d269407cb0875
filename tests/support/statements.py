"""Draws tables and bank statements, as the operators of a PDF's page."""

import subprocess

from support.documents import pdf, text_at

HEADINGS = ("Date", "Details", "Paid out", "Paid in", "Balance")
FIRST_PAGE = [
    HEADINGS,
    ("28 Dec", "Balance brought forward", "", "", "1,000.00"),
    ("30 Dec", "Harbour Water", "41.20", "", "958.80"),
    ("03 Jan", "T Okafor\nRent for the garage", "", "250.00", "1,208.80"),
    ("05 Jan", "R Lindqvist", "250.00", "", ""),
    ("", "Greenway Stores", "8.75", "", "950.05"),
]
# It has no headings, and nothing was paid in.
SECOND_PAGE = [
    ("09 Jan", "Greenway Stores", "110.00", "", "840.05"),
    ("12 Jan", "Corner Bakery", "4.20", "", "835.85"),
]


def width_of(text, size=11):
    narrow = sum(letter in ",. il" for letter in text)
    return size * (0.556 * (len(text) - narrow) + 0.278 * narrow)


def table(rows, edges=(50, 115, -360, -440, -530), top=700, padding=6, ruled=False):
    """An edge below zero is a right one. A cell may have several lines."""
    drawn, y = "", top
    for row in rows:
        cells = [cell.split("\n") for cell in row]
        for edge, lines in zip(edges, cells, strict=False):
            for number, line in enumerate(lines):
                x = edge if edge > 0 else -edge - width_of(line)
                drawn += text_at(x, y - 13 * number, line)
        y -= 13 * max(map(len, cells)) + padding
        if ruled:
            drawn += f"0.5 w 45 {y + 10 + padding / 2} m 540 {y + 10 + padding / 2} l S\n"
    return drawn


def as_rows(rows):
    """What the reader must give."""
    lines = [" | ".join(row).replace("\n", " ").rstrip(" |") for row in rows]
    return [" ".join(line.split()) for line in lines]


def statement_pages():
    title = text_at(50, 190, "Current account statement, 28 December 2024 to 27 January 2025")
    return title + table(FIRST_PAGE, top=150), table(SECOND_PAGE, top=150)


def statement():
    return pdf(*statement_pages(), size=(595, 220))


def locked(document, password, folder):
    (folder / "plain").write_bytes(document)
    command = ["qpdf", "--encrypt", password, "owner", "256", "--", folder / "plain", "-"]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
