"""Makes small office files of the kinds before 2007."""

import struct
import subprocess
import tempfile
from pathlib import Path

SECTOR, END, NONE = 512, 0xFFFFFFFE, 0xFFFFFFFF


def _entry(name, kind, sibling, child, start, size):
    encoded = (name + "\0").encode("utf-16-le")
    links = struct.pack("<HBBIII", len(encoded), kind, 1, NONE, sibling, child)
    return encoded.ljust(64, b"\0") + links + bytes(36) + struct.pack("<IQ", start, size)


def compound(**streams):
    """Up to three streams. Each is padded to 4 KiB, below which it would be stored another way."""
    table, body = [0xFFFFFFFD, END], b""
    entries = _entry("Root Entry", 5, NONE, 1, END, 0)
    for number, (name, content) in enumerate(streams.items(), 1):
        count = max(8, -(-len(content) // SECTOR))
        sibling = number + 1 if number < len(streams) else NONE
        entries += _entry(name, 2, sibling, NONE, len(table), count * SECTOR)
        table += [*range(len(table) + 1, len(table) + count), END]
        body += content.ljust(count * SECTOR, b"\0")
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(16)
    header += struct.pack("<5H10x9I", 0x3E, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, END, 0, END, 0, 0)
    sectors = struct.pack(f"<{len(table)}I", *table).ljust(SECTOR, b"\xff")
    return header.ljust(SECTOR, b"\xff") + sectors + entries.ljust(SECTOR, b"\0") + body


def setting(code, form, *values):
    """One of Word's property codes, with its value."""
    return struct.pack(f"<H{form}", code, *values)


STRUCK, HIDDEN, DELETED, SPECIAL = (setting(c, "B", 1) for c in (0x837, 0x83C, 0x800, 0x855))
IN_TABLE = setting(0x2416, "B", 1)


def row_end(*edges):
    count = len(edges) - 1
    cells = struct.pack(f"<B{count + 1}h", count, *edges) + bytes(20 * count)
    return IN_TABLE + setting(0x2417, "B", 1) + setting(0xD608, "H", len(cells) + 1) + cells


def _page(ends, records, width):
    """Says which settings hold up to each place in the text."""
    tail, places = b"", b""
    for record in records:
        tail = record.ljust(len(record) + len(record) % 2, b"\0") + tail
        places += bytes([(SECTOR - 2 - len(tail)) // 2]).ljust(width, b"\0")
    head = struct.pack(f"<{len(ends)}I", *ends) + places
    assert len(head) + len(tail) <= SECTOR - 2
    return head.ljust(SECTOR - 2 - len(tail), b"\0") + tail + bytes([0, len(records)])


def doc(*paragraphs, data=b"", lists=(b"", b""), locked=False):
    """A paragraph is its settings, and then runs: each a text, or a text and its settings."""
    start = 2 * SECTOR
    text, run_ends, looks, ends, shapes = b"", [start], [], [start], []
    for settings, *runs in paragraphs:
        for words, look in [(run, b"") if isinstance(run, str) else run for run in runs]:
            text += words.encode("utf-16-le")
            run_ends.append(start + len(text))
            looks.append(bytes([len(look)]) + look)
        ends.append(start + len(text))
        shape = bytes(2) + settings
        shapes.append((b"" if len(shape) % 2 else b"\0") + bytes([(len(shape) + 1) // 2]) + shape)
    assert len(text) <= 2 * SECTOR
    count = len(text) // 2
    normal = struct.pack("<6H", 0, 0xFFF1, 2, 0, 0, 6) + "Normal\0".encode("utf-16-le")
    normal += struct.pack("<3H", 2, 0, 0)
    tables = {  # by their place in the file's list of tables
        1: struct.pack("<11H", 18, 1, 10, 1, 91, 15, 0, 0, 0, 0, len(normal)) + normal,
        6: struct.pack("<IIHIHI", 0, count, 0, NONE, 0, NONE),
        12: struct.pack("<3I", start, ends[-1], 4),
        13: struct.pack("<3I", start, ends[-1], 5),
        31: bytes(500),
        33: struct.pack("<BIIIHIH", 2, 16, 0, count, 0, start, 0),
        73: lists[0],
        74: lists[1],
    }
    places, stream = b"", bytes(2)
    for number in range(93):
        places += struct.pack("<II", len(stream), len(tables.get(number, b"")))
        stream += tables.get(number, b"")
    flags = 0x1000 | (0x100 if locked else 0)
    head = struct.pack("<7H10xII", 0xA5EC, 193, 0, 0x409, 0, flags, 191, start, ends[-1])
    head += struct.pack("<H28xHI8xI72xH", 14, 22, 6 * SECTOR, count, 93) + places
    main = head.ljust(start, b"\0") + text.ljust(2 * SECTOR, b"\0")
    main += _page(run_ends, looks, 1) + _page(ends, shapes, 13)
    return compound(**{"Data": data, "0Table": stream, "WordDocument": main})


def xls(workbook, ending):
    """Has Gnumeric save a workbook in Excel's older format."""
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, f"a.{ending}"), Path(folder, "a.xls")
        source.write_bytes(workbook)
        subprocess.run(
            ["ssconvert", "-T", "Gnumeric_Excel:excel_biff8", source, target], check=True
        )
        return target.read_bytes()
