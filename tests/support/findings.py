"""Reads what the scan found."""

from support.wire import pb
from support.worker import work


def found(worked):
    return [(pb.Finding.Kind.Name(f.kind), f.text.lower()) for f in worked.findings]


def gaps(worked):
    return [
        pb.Worked.DESCRIPTOR.fields_by_name["gaps"].enum_type.values[g].name for g in worked.gaps
    ]


def check_each(kind, lines, **options):
    """One run for many (sentence, kind, part) cases; nothing else may be flagged."""
    worked = work(kind, "\n\n".join(line for line, *_ in lines), **options)
    scanned = worked.text or "\n\n".join(line for line, *_ in lines)
    assert all(finding.text in scanned for finding in worked.findings)
    assert sorted(found(worked)) == sorted((kind, part.lower()) for _, kind, part in lines)


def marked(kind, *lines):
    """The part to be flagged stands between « and »."""
    return [
        (line.replace("«", "").replace("»", ""), kind, line.split("«")[1].split("»")[0])
        for line in lines
    ]
