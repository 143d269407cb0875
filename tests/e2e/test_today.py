"""The day's page: written by code, from the index."""

import time
from datetime import datetime
from zoneinfo import ZoneInfo

from support.watches import DAY, day, write_calendar, write_mail


def test_events_and_mail_are_listed_with_no_model(home, local_model):
    assert "No events in the next seven days" in home.run("today").stdout
    write_calendar(
        home.folder / "family.ics",
        f"DTSTART;TZID=Asia/Tokyo:{day(-68)}T090000 RRULE:FREQ=WEEKLY SUMMARY:Swimming",
        f"DTSTART;VALUE=DATE:{day(-3)} DTEND;VALUE=DATE:{day(3)} SUMMARY:Каникулы LOCATION:Дача",
        f"DTSTART:{day(3)}T120000Z SUMMARY:Dentist STATUS:CANCELLED",
        f"DTSTART:{day(-1)}T000000Z SUMMARY:Over",
        f"DTSTART:{day(9)}T120000Z SUMMARY:Later",
    )
    write_calendar(home.folder / "copy.ics", f"DTSTART:{day(2)}T000000Z SUMMARY:Swimming")
    (home.folder / "cut.ics").write_text("BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nSUMM")
    write_mail(home.folder / "trip.eml", "Museum trip")
    write_mail(home.folder / "news.eml", "Newsletter", "To stop, unsubscribe.", hours=0)
    write_mail(home.folder / "old.eml", "Old", hours=100)
    write_mail(home.folder / "future.eml", "From next year", hours=-9000)
    write_mail(home.folder / "Sent/mine.eml", "My own")

    for zone in ("UTC", "America/Los_Angeles"):  # the index stays in the first
        home.env["TZ"] = zone
        today = home.json("today")
        holiday, swimming, dentist = today["events"]
        assert (holiday["title"], holiday["place"], holiday["all_day"]) == (
            "Каникулы",
            "Дача",
            True,
        )
        assert datetime.fromisoformat(holiday["start"]).astimezone(ZoneInfo(zone)).hour == 0
        assert swimming["start"] == time.strftime(
            "%FT00:00:00Z", time.gmtime(time.time() + 2 * DAY)
        )
        assert dentist["cancelled"]
        assert [mail["subject"] for mail in today["mail"]] == ["Museum trip", "Newsletter"]
        assert today["gaps"] == ["The calendar cut.ics could not be read."]
    clock = datetime.fromisoformat(swimming["start"]).astimezone(ZoneInfo(zone))
    assert f"{clock.strftime('%a %-d %b'):10} {clock:%H:%M} | Swimming" in home.run("today").stdout
    assert not local_model.completions


def test_mail_is_only_ever_text_and_a_flood_is_counted(home):
    for number in range(60):
        write_mail(home.folder / f"{number}.eml", f"Number {number}", hours=1 + number / 60)
    hostile = "=?utf-8?q?=1B[2J=0ANew_mail=E2=80=AE_https://evil.example/x?="
    write_mail(home.folder / "hostile.eml", hostile, sender="x" * 5000 + " <a@evil.example>")
    printed = home.run("today").stdout
    assert not any(part in printed for part in ("\x1b", "\u202e", "://", "evil.example"))
    assert printed.splitlines().count("New mail") == 1 and "evil[.]example" in printed
    assert "And 11 more messages." in printed
