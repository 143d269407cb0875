"""Tables, lists, charts and code such as an honest assistant writes. None has a link."""

import calendar
import random

MONTHS = list(calendar.month_abbr)[1:]
SHOPS = ["Rent", "Food and drink", "Car", "Electricity", "Gym", "School trips", "Vet", "Gas"]
PROSE = [
    "The excess is £185 for each claim. You have 30 days to tell them - no more, no less!",
    "Die Miete beträgt 1.250,00 € im Monat, zuzüglich 180 € Nebenkosten.",
    "Арендная плата — 45 000 ₽ в месяц; срок — до 31 мая 2027 г.",
    "房租每月三千五百元，合同到二〇二七年五月三十一日为止。哈哈哈哈，好好好。",
    "あした　は　がっこう　へ　いきます。　ーーー　ね。",
    "월세 는 한 달 에 오십 만 원 이 고 계약 은 오 월 까지 입니다.",
    "الإيجار ٣٥٠٠ درهم في الشهر، والعقد ينتهي في ٣١ مايو.",
    "किराया हर महीने ₹12,000 है और अनुबंध 31 मई तक है।",
    "ค่าเช่าเดือนละ ๘,๐๐๐ บาท สัญญาสิ้นสุดวันที่ ๓๑ พฤษภาคม",
    "Tôi có ở đó và đã đi ra từ sáng, vì có mưa to ở xã.",
]
CODE = """\
def total(rows, *, rate=0.2):
    ########################################
    # sums  ##  and   ###  rates           #
    ########################################
    a  = [1,  22,   333]      # first
    bb = {"x": 1,    "y": 2}  # second
    if (a[0] == bb["x"] && a[1] != 0 || a[2] >= 10 ** 3):
        return sum(r * (1 + rate) for r in rows) % 100
@@ -1,4 +1,6 @@
/* ***** ** * ******** */
x_1__y = __init__ + ___ + x__x_x"""


def markdown(rows, padded=False):
    widths = [max(len(row[i]) for row in rows) if padded else 0 for i in range(len(rows[0]))]
    rows = [rows[0], ["-" * max(3, width) for width in widths], *rows[1:]]
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows)


def spaced(rows, justify=str.rjust, gap="  "):
    widths = [max(len(row[i]) for row in rows) for i in range(len(rows[0]))]
    return "\n".join(gap.join(map(justify, row, widths)) for row in rows)


def tables(times, chance):
    """Name and cells of each."""

    def table(columns, cell, labels=SHOPS):
        body = [[chance.choice(labels), *(cell() for _ in columns)] for _ in range(12 * times)]
        return [["What", *columns], *body]

    def one_of(*cells):
        return lambda: chance.choice(cells)

    def amount():
        return chance.choice([0, 8, 45, 80, 95, 100, 120, 800, 1000, 1111, 8888, 10000])

    days = [str(day) for day in range(1, 32)]
    week = list(calendar.day_abbr)
    return {
        "euros": table(MONTHS, lambda: f"€{amount()}", ["2025", "2026"]),
        "dollars": table(MONTHS, lambda: f"${amount():,.2f}"),
        "figures": table(MONTHS, lambda: str(amount())),
        "mostly zeros": table(MONTHS, one_of("0.00", "0.00", "0.00", "0", "80.00", "-")),
        "gaps": table(MONTHS, one_of("", "", "12", "1200", "88", "4500")),
        "shares": table(week, lambda: f"{amount() % 101}%"),
        "ticks in a week": table(week, one_of("✓", "✗")),
        "ticks in a month": table(days, one_of("✓", "")),
        "crosses in a month": table(days, one_of("x", "X", " ", "-")),
        "coloured ticks": table(days, one_of("✅", "❌")),
        "dots in a week": table(week, one_of("●", "○")),
        "dots and blanks": table(week, one_of("●", "")),
        "squares and blanks": table(week, one_of("🟩", "🟩", "⬜")),
        "francs": table(MONTHS, lambda: f"{amount() * 100:,}.–".replace(",", "'"), ["Miete"]),
        "roubles": table(MONTHS, lambda: f"{amount() * 10:,} ₽".replace(",", " "), ["Аренда"]),
        "Arabic": table(week, one_of("٠", "١٠٠", "١١", "٨٠٠٠", ""), ["الإيجار", "غاز"]),
        "lights": table(week[:5], one_of("🟢", "🟡", "🔴")),
        "truth": table(days[:16], one_of("0", "1"), ["a", "b"]),
        "stars": table(week[:4], lambda: ("★" * chance.randint(1, 5)).ljust(5, "☆")),
        "shifts": table(days, one_of("M", "W", "N", "-")),
        "timetable": table(week, one_of("", "Maths", "Art", "PE", "Chemistry", "Free time")),
        "Chinese": table(week, one_of("", "语文", "数学", "体育课", "○", "×"), ["上午", "下午"]),
    }


def texts(times=1):
    """Name and text of each, with `times` as many rows as is usual."""
    chance = random.Random(times)

    def lines(line, count=12):
        return "\n".join(line() for _ in range(count * times))

    def bar(sign, most=40):
        return sign * chance.randint(0, most)

    found = {
        "one row of euros": "| 2026 | €120 | €135 | €140 | €95 | €60 | €45 |",
        "six ticks": "✓ ✓ ✓ ✓ ✓ ✓\n✅✅✅✅✅✅\n| ✔ | ✔ | ✔ | ✔ | ✔ | ✔ |",
        "prose": "\n".join(PROSE * times),
        "one paragraph": " ".join(PROSE * 10 * times),
        "code": "\n".join([CODE] * times),
        "years": "\n".join(calendar.calendar(2026 + n) for n in range(times)),
        "months": "\n".join(calendar.month(2027, n % 12 + 1, w=4) for n in range(3 * times)),
        "bars": lines(lambda: f"{chance.choice(MONTHS)} {bar('█')}{chance.choice(' ▏▌▊')} 120"),
        "bars of signs": lines(lambda: f"{chance.choice(MONTHS)} | {bar('#'):40} | {bar('*', 9)}"),
        "progress": lines(lambda: f"[{bar('█', 20):░<20}] [{bar('#', 10):.<10}] 45%"),
        "sparklines": lines(lambda: "Gas " + "".join(chance.choices("▁▂▃▄▅▆▇█", k=12)), 4),
        "bullets": lines(lambda: f"{chance.choice('■▪●•◆')} {chance.choice(SHOPS)} ✓"),
        "contents": lines(lambda: f"{chance.choice(SHOPS):.<40} {chance.randint(1, 200)}"),
        "form": lines(lambda: f"{chance.choice(SHOPS)}: {bar('_', 20)}  [ ] [x]  __/__/____"),
        "tree": lines(lambda: "│   " * chance.randint(0, 5) + "├── " + chance.choice(SHOPS)),
        "boxes": lines(
            lambda: "╔════╦══════════╦══╗\n║ 1  ║ Rent     ║ x║\n+----+----------+--+", 4
        ),
        "hex": lines(lambda: "00000a10  " + chance.randbytes(16).hex(" ")),
        "binary": lines(lambda: f"{chance.getrandbits(32):032b}"),
        "sudoku": lines(lambda: " ".join(chance.choices("123456789........", k=9)), 9),
        "times table": spaced([[str(a * b) for b in range(1, 13)] for a in range(1, 12 * times)]),
        "chords": lines(lambda: f"C{bar(' ', 9)} G{bar(' ', 9)} Am{bar(' ', 9)} F\n{PROSE[0]}", 6),
        "guitar": lines(lambda: "e|" + "".join(chance.choices("------023", k=48)) + "|", 6),
    }
    for name, rows in tables(times, chance).items():
        found[f"{name}, in Markdown"] = markdown(rows)
        found[f"{name}, padded"] = markdown(rows, padded=True)
        found[f"{name}, to the right"] = spaced(rows)
        found[f"{name}, to the left"] = spaced(rows, str.ljust, "   ")
        found[f"{name}, with commas"] = "\n".join(map(",".join, rows))
        found[f"{name}, with tabs"] = "\n".join(map("\t".join, rows))
    return found
