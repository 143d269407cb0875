"""Makes the binary files of examples/household. From tests/: python3 -m support.household"""

from datetime import date

from support.build import ROOT
from support.documents import cell, docx, paragraph, pdf, png, scan, typeset, xlsx

FOLDER = ROOT / "examples/household"
INVENTED = "An invented example. No real person or company is meant."

SCHEDULE = [
    "Larkfield Mutual: home insurance policy",
    INVENTED,
    "",
    ("Policy number", "LM-4471-0923"),
    ("Insured", "Robin Sample, 12 Mill Lane, Exampleton"),
    ("Renews each year on", "1 September"),
    ("Yearly premium", "€486"),
    "",
    ("Cover", "Limit", "Excess"),
    ("Building", "€320,000", "€500"),
    ("Contents", "€45,000", "€250"),
    ("Escape of water", "€15,000", "€750"),
    ("Bicycles, each", "€800", "€100"),
    ("Personal liability", "€2,000,000", "none"),
]
TERMS = [
    "What is not covered",
    "1. Flood from a river or the sea.",
    "2. Accidental damage to contents.",
    "3. Breakdown or wear of appliances.",
    "4. Any loss while the home is empty for more than 30 days in a row.",
    "",
    "Claims and cancelling",
    "Report a claim within 14 days. To cancel, write at least 30 days before renewal.",
]
CAR_POLICY = [
    "Fernway Motor: car insurance policy",
    INVENTED,
    "",
    ("Policy number", "FM-2086-5514"),
    ("Insured", "Robin Sample, 12 Mill Lane, Exampleton"),
    ("Car", "2019 hatchback, EX-19-AMP"),
    ("Renews each year on", "15 March"),
    ("Yearly premium", "€612"),
    "",
    ("Cover", "Limit", "Excess"),
    ("Accident damage", "market value", "€350"),
    ("Fire and theft", "market value", "€200"),
    ("Windscreen", "€1,000", "€75"),
    "",
    "Breakdown and drivers under 25 are not covered. Report a claim within 7 days.",
]
BLOOD_TEST = [
    "Exampleton Laboratory: blood test for Robin Sample",
    INVENTED,
    "",
    ("Test", "Result", "Unit", "Usual range"),
    ("Haemoglobin", "112", "g/L", "120 to 155 (low)"),
    ("Ferritin", "12", "ug/L", "15 to 150 (low)"),
    ("Glucose, fasting", "4.8", "mmol/L", "3.9 to 5.6"),
    ("Cholesterol", "4.6", "mmol/L", "under 5.0"),
    ("Vitamin D", "68", "nmol/L", "50 to 125"),
]
BUDGET = [
    ("Lisbon trip in July", 1400, 0, date(2027, 6, 1)),
    ("Home repairs", 600, 420, date(2027, 12, 31)),
    ("Home insurance", 486, 0, date(2027, 9, 1)),
    ("Presents", 300, 85, date(2027, 12, 31)),
]
SOFA = [
    INVENTED,
    "Notes on the sofa from Oakhollow Furniture, 3 Market Row, Exampleton",
    "Order 88213: a green three-seat sofa for €940, paid by card on 2 November 2026.",
    "It came on 20 November 2026 with a cracked back leg and a torn left cushion.",
    "I rang on 23 November and on 7 December. They promised a visit, but nobody came.",
    "I want it repaired or replaced within 14 days, or else my money back.",
]


def budget():
    rows = [cell(INVENTED), "".join(map(cell, ["Purpose", "Set aside", "Spent", "Left", "Due"]))]
    for purpose, saved, spent, due in BUDGET:
        amounts = "".join(cell(amount, 1) for amount in (saved, spent, saved - spent))
        rows.append(cell(purpose) + amounts + cell((due - date(1899, 12, 30)).days, 2))
    widths = '<cols><col min="1" max="5" width="20" customWidth="1"/></cols>'
    sheet = widths + "".join(f"<row>{row}</row>" for row in rows)
    return xlsx({"Budget": sheet}, ["[$€-1809]#,##0", "yyyy-mm-dd"])


def files():
    return {
        "insurance/home-policy.pdf": pdf(typeset(SCHEDULE), typeset(TERMS)),
        "insurance/car-policy.pdf": pdf(typeset(CAR_POLICY)),
        "health/blood-test.png": png(scan(pdf(typeset(BLOOD_TEST, top=200), size=(595, 240)))),
        "money/budget.xlsx": budget(),
        "letters/sofa-notes.docx": docx("".join(map(paragraph, SOFA))),
    }


if __name__ == "__main__":
    for name, content in files().items():
        (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
        (FOLDER / name).write_bytes(content)
