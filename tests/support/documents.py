"""Makes small PDF, picture and office files, for the reader's tests and the example household."""

import io
import struct
import subprocess
import zipfile
import zlib
from xml.sax.saxutils import escape

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
OFFICE = "http://schemas.openxmlformats.org"
MEDIA = "application/vnd.openxmlformats-officedocument"


def text_at(x, y, words, size=11):
    """PDF operators that draw one stretch of text."""
    quoted = words.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
    return f"BT /F {size} Tf {x} {y} Td ({quoted}) Tj ET\n"


def typeset(lines, top=780, step=18, columns=(60, 250, 340, 440)):
    """A line is a string, or a tuple of a table's cells."""
    rows = [(line,) if isinstance(line, str) else line for line in lines]
    return "".join(
        text_at(x, top - step * number, cell)
        for number, row in enumerate(rows)
        for x, cell in zip(columns, row, strict=False)
    )


def _stream(content, about=""):
    return f"<<{about}/Length {len(content)}>>\nstream\n".encode() + content + b"\nendstream"


def pdf(*pages, size=(595, 842), trailer="", rotate=0, fonts="", notes=(), over=""):
    """A page is drawing operators, or a picture from scan() that fills it, with `over` on top.
    Each page has the `notes`, which are the dictionaries of annotations and of form fields."""
    font = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    objects, kids = [b"<</Type/Catalog/Pages 2 0 R>>", b"", font], []
    objects += [f"<<{note}>>".encode() for note in notes]
    noted = " ".join(f"{4 + n} 0 R" for n in range(len(notes)))
    fields = " ".join(f"{4 + n} 0 R" for n, note in enumerate(notes) if "/FT" in note)
    if fields:
        objects[0] = f"<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[{fields}]>>>>".encode()
    annotations = f"/Annots[{noted}]" if notes else ""
    for page in pages:
        picture = ""
        if not isinstance(page, str):
            width, height, rows = page
            about = f"/Subtype/Image/Width {width}/Height {height}/ColorSpace/DeviceGray"
            about += "/BitsPerComponent 1/Filter/FlateDecode"
            objects.append(_stream(zlib.compress(b"".join(rows), 9), about))
            picture = f"/XObject<</P {len(objects)} 0 R>>"
            page = f"{size[0]} 0 0 {size[1]} 0 0 cm /P Do"
            page = f"q {page} Q {over}" if over else page
        objects.append(_stream(page.encode("cp1252")))
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {size[0]} {size[1]}]/Rotate {rotate}"
            f"/Contents {len(objects)} 0 R{annotations}"
            f"/Resources<</Font<</F 3 0 R{fonts}>>{picture}>>>>".encode()
        )
        kids.append(f"{len(objects)} 0 R")
    objects[1] = f"<</Type/Pages/Count {len(kids)}/Kids[{' '.join(kids)}]>>".encode()
    body, table = b"%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    table += f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\n"
    return body + f"{table}startxref\n{len(body)}\n%%EOF\n".encode()


def render(document, *options):
    return subprocess.run(
        ["pdftoppm", *options, "-"], input=document, stdout=subprocess.PIPE, check=True
    ).stdout


def scan(document):
    """A PDF's page in black and white: its width, height and rows of bits."""
    _, size, bits = render(document, "-mono", "-r", "250").split(b"\n", 2)
    width, height = map(int, size.split())
    bits, stride = bits.translate(bytes(range(255, -1, -1))), (width + 7) // 8
    return width, height, [bits[at : at + stride] for at in range(0, len(bits), stride)]


def png(picture):
    width, height, rows = picture
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0),
        b"IDAT" + zlib.compress(b"".join(b"\0" + row for row in rows), 9),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


def zipped(parts, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in parts.items():
            stored = name == "mimetype"
            archive.writestr(zipfile.ZipInfo(name), content, 0 if stored else method)
    return out.getvalue()


def unzipped(document):
    with zipfile.ZipFile(io.BytesIO(document)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _relations(targets):
    listed = "".join(
        f'<Relationship Id="{name}" Type="{RELATIONS}/{kind}" Target="{name}.xml"/>'
        for name, kind in targets
    )
    return f'<Relationships xmlns="{OFFICE}/package/2006/relationships">{listed}</Relationships>'


def _microsoft(folder, family, main, parts):
    """`main` and each of `parts` are (file name, relation, root element, content)."""
    spaces = f'xmlns="{OFFICE}/{family}/2006/main" xmlns:w="{OFFICE}/{family}/2006/main"'
    files, types = {}, ""
    for name, kind, root, content in [main, *parts]:
        files[f"{folder}/{name}.xml"] = (
            f'<{root} {spaces} xmlns:r="{RELATIONS}">{content}</{root.split()[0]}>'
        )
        types += f'<Override PartName="/{folder}/{name}.xml" '
        types += f'ContentType="{MEDIA}.{family}.{kind}+xml"/>'
    types = (
        f'<Types xmlns="{OFFICE}/package/2006/content-types"><Default Extension="rels" '
        f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>'
    )
    return zipped(
        {
            "[Content_Types].xml": types,
            "_rels/.rels": _relations([("main", "officeDocument")]).replace(
                "main.xml", f"{folder}/{main[0]}.xml"
            ),
            f"{folder}/_rels/{main[0]}.xml.rels": _relations(part[:2] for part in parts),
            **files,
        }
    )


def run(words, properties=""):
    return f'<r><rPr>{properties}</rPr><t xml:space="preserve">{escape(words)}</t></r>'


def paragraph(words, properties=""):
    return f"<p><pPr>{properties}</pPr>{run(words)}</p>"


def docx(body, **parts):
    main = ("document", "document.main", "document", f"<body>{body}</body>")
    return _microsoft("word", "wordprocessingml", main, [(n, n, n, c) for n, c in parts.items()])


def pptx(*slides):
    """A slide is (attributes, text)."""
    parts = [
        (f"slide{n}", "slide", f"sld {attributes}", f"<cSld>{paragraph(text)}</cSld>")
        for n, (attributes, text) in enumerate(slides)
    ]
    order = "".join(f'<sldId id="{n}" r:id="slide{n}"/>' for n in range(len(slides)))
    main = ("presentation", "presentation.main", "presentation", f"<sldIdLst>{order}</sldIdLst>")
    return _microsoft("ppt", "presentationml", main, parts)


def cell(value, style=0, attributes=""):
    if isinstance(value, str):
        return f'<c {attributes} s="{style}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    return f'<c {attributes} s="{style}"><v>{value}</v></c>'


def xlsx(sheets, formats=(), strings="", settings="", hidden=()):
    """`sheets` maps names to XML. Style n has the nth of `formats`, a code or a built-in id."""
    ids = [f if isinstance(f, int) else 164 + n for n, f in enumerate(formats)]
    codes = "".join(
        f"<numFmt numFmtId='{number}' formatCode='{code}'/>"
        for number, code in zip(ids, formats, strict=True)
        if number >= 164
    )
    styles = "".join(f'<xf numFmtId="{number}" applyNumberFormat="1"/>' for number in [0, *ids])
    styles = (
        f"<numFmts>{codes}</numFmts><fonts><font/></fonts><fills><fill/></fills>"
        f"<borders><border/></borders><cellXfs>{styles}</cellXfs>"
    )
    parts = [("styles", "styles", "styleSheet", styles), ("sst", "sharedStrings", "sst", strings)]
    listed = ""
    for number, (name, content) in enumerate(sheets.items(), 1):
        state = "hidden" if name in hidden else "visible"
        listed += f'<sheet name="{name}" sheetId="{number}" state="{state}" r:id="s{number}"/>'
        columns, _, rows = content.rpartition("</cols>")
        content = f"{columns}{_}<sheetData>{rows}</sheetData>"
        parts.append((f"s{number}", "worksheet", "worksheet", content))
    book = f"<workbookPr {settings}/><sheets>{listed}</sheets>"
    return _microsoft("xl", "spreadsheetml", ("workbook", "sheet.main", "workbook", book), parts)


def flat_odf(kind, body, styles="", root="document"):
    """`kind` is text, spreadsheet or presentation."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ["office", "text", "table", "style", "draw", "fo"]
    )
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<office:{root} {spaces}>'
        f"<office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:{root}>"
    ).encode()


def odf(kind, body, styles="", manifest=""):
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": flat_odf(kind, body, styles, "document-content"),
            "META-INF/manifest.xml": f'<m:manifest xmlns:m="urn:m">{manifest}</m:manifest>',
        }
    )


def with_parts(document, owner, **parts):
    """Adds parts that the part `owner` refers to. Each is id=(relation, file name, content)."""
    files = unzipped(document)
    folder, name = owner.rsplit("/", 1)
    path = f"{folder}/_rels/{name}.rels"
    listed = files.get(path, _relations([]).encode()).decode()
    for key, (kind, target, content) in parts.items():
        added = f'<Relationship Id="{key}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        listed = listed.replace("</Relationships>", added + "</Relationships>")
        files[f"{folder}/{target}"] = content
    return zipped({**files, path: listed})


def edited(document, part, old, new):
    files = unzipped(document)
    assert old.encode() in files[part]
    return zipped({**files, part: files[part].replace(old.encode(), new.encode())})
