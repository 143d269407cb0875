#!/usr/bin/env python3
"""A second benchmark household, to be held out: the Quintrells, who own a house in Ohio.

The family, the firms and every figure are invented. The files and questions are model-written and
the answers are model-labelled; no person has checked them.

    python3 ohio.py FOLDER    fills FOLDER and puts FOLDER.questions.jsonl next to it

Each line of the questions file holds id, kind, question, evidence (the model must be shown all of
these), answers (one is enough), wrong (one shows that a distractor was taken) and file. Fold case
and collapse white space before comparing; answers and wrong match as whole words.
Marisol asks the questions, in July 2026. A file's time is its document's date, except for a few
old papers that were scanned or saved long afterwards.
"""

import csv
import html
import io
import json
import os
import random
import sys
import textwrap
import zipfile
import zlib
from datetime import UTC, date, datetime, timedelta
from email import policy, utils
from email.message import EmailMessage
from pathlib import Path

OWNER = "Marisol Quintrell <marisol.q@example.org>"
HOME = "2718 Juniper Hollow Ct, Alder Run, OH"
FILES = {}  # name -> (the file's date, its bytes)


def moment(day):
    return datetime.fromisoformat(f"{day}T15:20:00+00:00").astimezone(UTC)


def as_pdf(text):
    """US Letter pages with compressed streams and a page number at the foot."""
    rows = []
    for paragraph in text.splitlines():
        rows.extend(textwrap.wrap(paragraph, 98, break_on_hyphens=False) or [" "])
    sheets = [rows[start : start + 50] for start in range(0, len(rows), 50)]
    bodies = {
        1: b"<</Type/Catalog/Pages 2 0 R>>",
        3: b"<</Type/Font/Subtype/Type1/BaseFont/Times-Roman/Encoding/WinAnsiEncoding>>",
    }
    children = []
    for number, sheet in enumerate(sheets, 1):
        placed = [(730 - 13 * n, row) for n, row in enumerate(sheet)]
        placed.append((40, f"Page {number} of {len(sheets)}"))
        drawing = "\n".join(
            f"BT /T 11 Tf 54 {y} Td <{row.encode('cp1252').hex()}> Tj ET" for y, row in placed
        )
        packed = zlib.compress(drawing.encode())
        page = 2 * number + 2
        children.append(f"{page} 0 R")
        bodies[page] = (
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {page + 1} 0 R"
            "/Resources<</Font<</T 3 0 R>>>>>>"
        ).encode()
        bodies[page + 1] = (
            f"<</Filter/FlateDecode/Length {len(packed)}>>\nstream\n".encode()
            + packed
            + b"\nendstream"
        )
    bodies[2] = f"<</Type/Pages/Count {len(sheets)}/Kids[{' '.join(children)}]>>".encode()
    data = bytearray(b"%PDF-1.5\n")
    index = ["xref", f"0 {len(bodies) + 1}", "0000000000 65535 f "]
    for number in sorted(bodies):
        index.append(f"{len(data):010} 00000 n ")
        data += f"{number} 0 obj\n".encode() + bodies[number] + b"\nendobj\n"
    index += [
        "trailer",
        f"<</Root 1 0 R/Size {len(bodies) + 1}>>",
        "startxref",
        str(len(data)),
        "%%EOF\n",
    ]
    return bytes(data) + "\n".join(index).encode()


def as_docx(text):
    """A line with " | " in it becomes a table row."""

    def paragraph(words):
        return f'<w:p><w:r><w:t xml:space="preserve">{html.escape(words, quote=False)}</w:t></w:r></w:p>'

    content = ""
    for line in text.splitlines():
        if " | " in line:
            cells = "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in line.split(" | "))
            content += f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>"
        else:
            content += paragraph(line)
    content = content.replace("</w:tbl><w:tbl>", "")
    site = "http://schemas.openxmlformats.org"
    kind = "application/vnd.openxmlformats-"
    members = [
        (
            "[Content_Types].xml",
            f'<Types xmlns="{site}/package/2006/content-types">'
            f'<Default Extension="rels" ContentType="{kind}package.relationships+xml"/>'
            '<Default Extension="xml" ContentType="application/xml"/><Override PartName="/word/document.xml" '
            f'ContentType="{kind}officedocument.wordprocessingml.document.main+xml"/></Types>',
        ),
        (
            "_rels/.rels",
            f'<Relationships xmlns="{site}/package/2006/relationships"><Relationship Id="rId1" '
            f'Target="word/document.xml" Type="{site}/officeDocument/2006/relationships/officeDocument"/></Relationships>',
        ),
        (
            "word/document.xml",
            f'<w:document xmlns:w="{site}/wordprocessingml/2006/main"><w:body>{content}</w:body></w:document>',
        ),
    ]
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as package:
        for member, xml in members:
            package.writestr(
                zipfile.ZipInfo(member),
                '<?xml version="1.0" encoding="utf-8"?>\n' + xml,
                zipfile.ZIP_DEFLATED,
            )
    return buffer.getvalue()


def as_mail(day, sender, subject, body, rich=False, ending="\r\n"):
    message = EmailMessage(policy=policy.default.clone(linesep=ending))
    message["Date"] = utils.format_datetime(moment(day))
    message["From"] = sender
    message["To"] = OWNER
    message["Subject"] = subject
    body = body.strip()
    if rich:
        blocks = "\n".join(f"<p>{html.escape(block)}</p>" for block in body.split("\n\n"))
        message.set_content(f"<html><body>{blocks}</body></html>", subtype="html", cte="base64")
    else:
        message.set_content(body, cte="quoted-printable")
    return message.as_bytes()


def keep(name, day, data):
    assert name not in FILES, name
    FILES[name] = (str(day), data)
    return name


def paper(name, day, text):
    writers = {".pdf": as_pdf, ".docx": as_docx}
    writer = writers.get(Path(name).suffix, str.encode)
    return keep(name, day, writer(text.strip() + "\n"))


def mail(name, day, sender, subject, body, rich=False, saved=None):
    return keep(name, saved or day, as_mail(day, sender, subject, body, rich))


def dollars(cents):
    return f"{cents / 100:,.2f}"


# The long documents.

HOA = paper(
    "House/closing stuff/Document (4).pdf",
    "2021-06-18",
    """
JUNIPER HOLLOW HOMEOWNERS ASSOCIATION
Declaration of Covenants, Conditions and Restrictions, restated April 2, 2019

ARTICLE I. PURPOSE
The Declarant has subjected the eighty-four Lots of the subdivision to these covenants to protect their value and appearance. The covenants run with the land and bind every Owner, heir, tenant and guest. By accepting a deed an Owner agrees to them, whether or not the deed mentions them. Where this Declaration and a city ordinance differ, the stricter of the two governs.

ARTICLE II. MEMBERSHIP
Every Owner is a member, and each Lot has one vote however many persons hold title. The annual meeting is held in the first quarter on not fewer than twenty days' notice. One fifth of the Lots, in person or by proxy, is a quorum. The Board has five directors with staggered terms, who serve without pay and may employ a managing agent. Books and minutes are open to members during business hours.

ARTICLE III. ASSESSMENTS
The Board shall adopt a budget each fall for the upkeep of the Common Areas, including the pool, the entrance monuments, the retention pond and the walking path. Assessments are levied equally on all Lots and are payable quarterly. An assessment unpaid after thirty days bears a charge of $35 and becomes a lien on the Lot. No Owner escapes liability by declining to use the Common Areas. A special assessment needs the consent of two thirds of those voting.

ARTICLE IV. ARCHITECTURAL CONTROL
No addition, deck, patio, outbuilding or change of exterior color shall be begun until the Design Committee has approved drawings that show its size, materials and location. The Committee shall act within forty-five days. Approval is not a building permit, nor an opinion that the work is sound. Work once begun shall be carried on diligently, and materials shall not be piled in the street.

Perimeter enclosures shall be of cedar or black aluminum, shall stand behind the rear corners of the dwelling, and shall not exceed 54 inches above grade. Chain link is prohibited. Mailboxes shall match the pattern on file. Solar collectors shall lie flat to the roof, with conduit painted to match.

ARTICLE V. USE OF LOTS
Each Lot is for one single-family residence. A home office is allowed if it brings no signs, employees or regular deliveries. No dwelling shall be leased for a term shorter than nine months, and transient lodging of any kind is forbidden. No livestock or poultry shall be kept. Household pets shall be leashed when off the Lot.

Recreational vehicles, boats and trailers may stand on a Lot outside the garage for no more than 72 hours in any calendar month. Inoperable vehicles shall be garaged. Refuse carts shall be screened from the street except on the day of collection and the evening before it.

Seasonal illumination and ornaments may be displayed from the first of November and shall be removed no later than January 21. One sign offering the Lot for sale is permitted. Lawns shall be kept below six inches, and dead street trees shall be replaced in kind at the Owner's cost.

ARTICLE VI. EASEMENTS
A strip ten feet wide along each rear line is reserved for utilities and drainage. Nothing shall be planted or built in it that changes the flow of surface water. The Association may enter a Lot in daylight, after notice, to do work that the Owner has neglected, and may charge the cost to the Lot. No swimming, skating or fishing is permitted at the retention pond.

ARTICLE VII. ENFORCEMENT
On a violation the Board shall send a written warning that describes the cure. The Owner may ask for a hearing within ten days. If the violation continues, the Board may impose a fine of $60 for each week, suspend pool privileges, or go to court and recover its attorney fees. Failure to enforce a covenant once is no waiver of the right to enforce it later.

ARTICLE VIII. TERM AND AMENDMENT
This Declaration lasts thirty years and then renews for periods of ten. It may be amended by a recorded instrument signed by the Owners of three quarters of the Lots. If a court strikes any provision, the rest remain in force. Notices are effective when mailed to the last address that the Owner gave the Secretary.
""",
)

HEALTH = paper(
    "Downloads/EOC_2026_OH_PPO_final.pdf",
    "2025-12-09",
    """
Buckthorn Health - Evidence of Coverage, Choice PPO
Plan year January 1 through December 31, 2026. Subscriber: Marisol Y. Quintrell. Group 77-40418.

Section 1. Using this booklet
This booklet explains what the plan pays, what you pay, and how to disagree with us. It replaces any earlier booklet. Carry your card and show it at every visit. You may see any licensed provider, but you pay less in the network, because those providers accept our allowed amount as full payment. Networks change during the year, so confirm before each appointment.

Section 2. Who can enroll
You may cover your legal spouse, and your children to the end of the month in which they turn twenty-six. Parents and other relatives are not eligible, even if they live with you. Outside open enrollment you may make changes only within 31 days after a birth, adoption, marriage, divorce or loss of other coverage. Your employer tells us when your coverage starts and ends.

Section 3. What you pay
The in-network deductible is $1,650 per person and $3,300 per family. After that you pay twenty percent until you reach the family out-of-pocket maximum of $8,900. Premiums, penalties and charges above the allowed amount do not count toward either figure. Preventive visits, routine immunizations and screening tests are free when billed as preventive.

Section 4. Prior authorization
Planned hospital stays, advanced imaging, infusions and equipment that is rented for more than a month must be approved beforehand. Network providers ask on your behalf. Elsewhere it is your job to ask, and we reduce the benefit if you do not. Approval means that a service is medically necessary; it is not a promise of payment if you are no longer enrolled on the day.

Section 5. Covered services
Office visits carry a copay of $30 for primary care and $55 for a specialist. Video visits with our partner service cost $10. Urgent care centers have a copay of $85. Laboratory work done at a visit is subject to the deductible. Maternity care is paid as one global fee after delivery, and a breast pump is supplied once for each pregnancy.

Treatment in a hospital emergency department carries a copayment of $375, waived upon inpatient admission. Ground ambulance is subject to the deductible. Abroad, we cover emergencies only; pay the provider and send us an itemized bill.

Spinal manipulation is limited to 18 visits per member per plan year. Physical, occupational and speech therapy share a limit of 40 visits. Skilled nursing is limited to 90 days. Counseling and treatment for substance use are paid like any other office visit and have no limit.

Section 6. Prescription drugs
Generic drugs cost $12 for a month's supply, preferred brands $45 and other brands $90. Mail order gives three months for the price of two. If you choose a brand when a generic exists, you also pay the difference. Some drugs require that you try a cheaper one first. The drug list is revised in January and July, and we write to members who are affected.

Section 7. Exclusions
We do not pay for cosmetic surgery, adult dental care, eyeglasses, acupuncture, massage, custodial or long-term care, experimental treatment, missed appointments, or exams needed only for work or travel. Injuries at work belong to workers' compensation. If someone else caused your injury, we may recover what we paid from your settlement.

Section 8. Claims and appeals
After each claim we send an explanation of benefits, which is not a bill. If we deny a claim you may appeal in writing within 180 days. A reviewer who took no part in the first decision will answer within thirty days, or sooner if your health is at risk. After that you may ask for an independent outside review at no cost.

Section 9. When coverage ends
Coverage ends on the last day of the month in which employment ends. You may be able to continue it at your own expense, and your employer will send an election form. When a member has two plans, the plan of the parent whose birthday falls earlier in the year pays first for the children.
""",
)

DAYCARE = paper(
    "Kids/PH-rev7 (1).docx",
    "2025-08-11",
    """
Little Acorns Learning Center - Parent Handbook
Welcome. We care for children from six weeks to five years in rooms named for trees. We believe that young children learn by playing, and each day mixes stories, blocks, music, art and time outside. Please read these pages and return the signature sheet to Miss Odalys.
Enrollment. Before the first day we need a medical statement, a record of shots and two emergency contacts. The registration fee is not refundable. Children move to the next room when they are ready and a space opens, after a week of short visits.
Arrival. Doors open at 6:45 a.m. Walk your child to the room and sign in on the tablet. Please do not hold the door for people you do not know or leave your engine running. A short, cheerful goodbye works best, and you are welcome to call later to hear how things went.
What to bring. Two changes of clothes, a small blanket, and diapers if needed, all labeled. Toys from home stay in the cubby except on sharing day. We go outdoors whenever it is above twenty-five degrees, so send boots and mittens in winter. Sunscreen needs a signed form.
Meals. We serve breakfast, lunch and an afternoon snack, family style. Menus hang by the kitchen. Birthday treats must be store-bought with the label on. Substitutions for allergies need a note from a physician.
Rest. The lights are dimmed after lunch. Children who are still awake after half an hour are given books and puzzles on their cots. We cannot keep a tired child awake on request.
Health. A child with a temperature of 100.4 or higher will be sent home, and may be readmitted after 36 hours without fever-reducing medication. Pink eye needs a day of drops. We post a notice when something contagious is going around, without naming anyone.
Departure. The center closes at 6:15 p.m. Families arriving after closing are assessed $3 per minute, payable on the next invoice. We release children only to adults on your list, who must show a photo ID.
Guidance. We redirect, offer choices and help children name their feelings. Biting is common in toddlers; both families get a written report. If a behavior puts others at risk, we will meet with you to make a plan.
Weather. We close when the county declares a level two snow emergency, and will text you by six. Fire drills are monthly and tornado drills are held in spring. If we must leave the building, we walk to the library on Vine Street.
Payment. Tuition is drafted on Mondays and is owed for holidays and sick days. Rates are announced by letter. A returned payment costs $28. After a full year each family earns one free vacation week. Withdrawal requires three weeks' notice in writing.
Getting involved. Conferences are offered in November and May. We love guest readers, and always need egg cartons and paper towel tubes. Our license and latest inspection are posted in the lobby.
""",
)

RETIRE = paper(
    "Dean work/spd.pdf",
    "2025-02-03",
    """
Tolliver Freight Systems 401(k) Savings Plan - Summary Plan Description
Prepared for: Dean R. Quintrell

Introduction. This summary describes the main features of the Plan in everyday language. If it differs from the Plan document, the Plan document controls. Nothing here is a contract of employment or tax advice. The Plan year is the calendar year, and the recordkeeper is Stonebridge Retirement.

Eligibility. Regular employees may join on the first of the month after sixty days of service. Leased workers and interns are excluded. Unless you choose otherwise, you are enrolled automatically at three percent of pay and invested in the target date fund nearest your sixty-fifth birthday.

Your deferrals. You may save before tax, as Roth, or both, up to the yearly federal limit. Pay includes overtime and bonuses but not reimbursed expenses. A change takes effect within two payrolls. Money from a former employer's plan may be rolled in at any time and is tracked separately.

Company contributions. The Company matches 75 cents per dollar on the first six percent of pay that you defer. The match is figured each payroll, with a true-up after the year closes. The Company may also make a profit sharing contribution, but has no duty to do so.

Vesting. Your own deferrals always belong to you. Company contributions become nonforfeitable upon completion of four years of service. A year of service is one in which you work a thousand hours. Military leave counts as service.

Loans. You may have one loan at a time, of at least $1,000 and at most half your vested balance. The origination fee is $65. Loans are repaid by payroll deduction within five years. If you leave with a loan unpaid, the rest may be reported as taxable income.

Investments. You direct your account among the funds on the menu, and you bear the gains and losses. Fund expenses come out of returns. Statements are posted each quarter. Frequent trading may be restricted.

Distributions. When you leave you may keep the account, roll it over or take cash. Small balances are paid out automatically. Hardship withdrawals are allowed for medical bills, tuition, funeral costs or to prevent foreclosure. Your spouse is your beneficiary unless he or she consents before a notary to someone else.

Your rights. You may examine the Plan's documents without charge and receive its annual report. If a claim is denied you will be told why in writing and may ask for review. The Company may amend or end the Plan, but cannot take away what you have earned.
""",
)

# The house.

CLOSING = paper(
    "Scans/20260412_0003.pdf",
    "2026-04-12",
    f"""
Harbor Elm Mortgage - First Payment Letter
June 18, 2021. Borrowers: Dean R. and Marisol Y. Quintrell. Property: {HOME}.
Loan 0048817265. Amount $296,000.00. Thirty years, fixed interest rate 3.125%.

Your monthly mortgage payment is $1,874.32, made up of principal and interest of $1,267.99 and escrow of $606.33. The first is due 08/01/2021. There is no penalty for paying early. The escrow part is reviewed every year. Your loan may be sold or transferred.
""",
)
for year, payment, file in (
    (2025, "2,011.57", "House/escrow.pdf"),
    (2026, "2,096.84", "Downloads/ViewDocument.pdf"),
):
    ESCROW = paper(
        file,
        f"{year}-02-06",
        f"""
Harbor Elm Mortgage - Annual Escrow Analysis
Statement date 02/06/{year}. Loan 0048817265. {HOME}.

We compared what we collected with what we paid for county taxes and hazard insurance. Both went up, so your account is short. We have spread the shortage over twelve months.

Effective 04/01/{year} your monthly mortgage payment is ${payment}. Principal and interest remain $1,267.99. If you use autopay we will change the amount for you.
""",
    )
DUES_OLD = paper(
    "Scans/20260412_0007.pdf",
    "2026-04-12",
    """
Juniper Hollow Homeowners Association
November 14, 2023

Dear Neighbor,
The Board has adopted the 2024 budget. HOA dues will be $165 per quarter starting January 1, 2024. Landscaping and pool chemicals are our largest costs. Please mail checks to the lockbox and write your lot number on them.
Wendell Krasny, Treasurer
""",
)
DUES = mail(
    "Email/Board update.eml",
    "2025-11-19",
    "Juniper Hollow HOA <board@example.org>",
    "Board update - please read",
    """
Neighbors,

Thanks to the nineteen of you who came out Tuesday. The pond has to be dredged and the reserve study was not pretty. A motion to go to $230 failed. The Board then voted 4-1 that HOA dues will be $198 per quarter starting January 1, 2026.

Also, somebody left a crockpot in the clubhouse.

Wendell
""",
)
HOMEOWNERS = paper(
    "Insurance/dec page.pdf",
    "2026-06-01",
    f"""
Prairie Lantern Insurance - Homeowners Declarations
Policy HO-5530917. Term 06/18/2026 to 06/18/2027. Location: {HOME}.

Dwelling $418,000. Other structures $41,800. Personal property $209,000. Liability $300,000.
Deductible, all other perils: $1,500. Deductible, windstorm or hail: $4,180.
Endorsement 208: overflow of sewers, drains or sump equipment, limit $12,500.
Endorsement 461: scheduled ring, $5,200. Surface flood and earthquake are not covered.
Annual premium $1,736.00, billed to the mortgagee.
""",
)
HEATER = paper(
    "House/inv_20931.pdf",
    "2024-10-22",
    """
Brubaker & Daughters Plumbing. Invoice 20931, 10/22/2024. Customer: Quintrell.

Removed leaking unit and hauled away. Installed Norvane 50 gallon gas water heater, serial NV24-771093, with expansion tank and new shutoff. Permit included. Total $1,985.00, paid by check 1142.
Tank warranty runs through 10/22/2032. Our labor is guaranteed for one year. Flush annually.
""",
)
SITTER = paper(
    "Notes/for Kayleigh.md",
    "2026-03-20",
    """
# while we're gone

thanks SO much!! help yourself to anything in the fridge

* Waffles: half a can morning + night, dry food is in the tub. she WILL tell you she hasn't been fed
* if she hides, try the box spring in the guest room
* the electrical panel is in the garage behind the pegboard with the rakes. microwave + air fryer together = no kitchen
* trash goes out Thursday night
* furnace filter is 16x25x4 (Dean says you won't need this, writing it anyway)
* Mr. Oyelaran across the street has the snowblower and knows everything
""",
)
for year, amount in ((2023, "5,412.66"), (2024, "6,088.20"), (2025, "6,731.48")):
    paper(
        f"Taxes/{year}/county.pdf",
        f"{year + 1}-01-12",
        f"""
Alder County Treasurer - Real Estate Tax Statement, tax year {year}
Parcel 317-220-14-066. Quintrell, Dean R & Marisol Y. {HOME}.

Total property tax for {year}: ${amount}, payable in two halves. Schools receive about two thirds. Our records show that a lender has asked for this bill. If so, keep this copy for your records and do not pay it.
""",
    )
mail(
    "Email/Welcome aboard.eml",
    "2024-03-05",
    "Skylark Internet <care@example.org>",
    "Welcome aboard",
    """
Hi Dean and Marisol, your installation on March 5, 2024 is complete. Your internet plan is Skylark 300 at $54.99 per month with autopay. The gateway is included. Restart it if the light turns amber.
""",
    saved="2026-06-27",
)
INTERNET = mail(
    "Email/An update to your account.eml",
    "2026-02-17",
    "Skylark Internet <care@example.org>",
    "An update to your account",
    """
We keep investing in the network that you rely on.

Your promotional period has ended. Beginning with your March 2026 bill, your internet plan is $76.49 per month. No action is needed. Thank you for being part of the Skylark family.
""",
    rich=True,
)

# Two cars, two pupils: alike, and not versions of each other.

for file, day, number, car, driver, premium, collision in (
    (
        "Cars/policy.pdf",
        "2026-02-24",
        "PA-6610482",
        "2018 Honda Odyssey minivan",
        "Marisol",
        "587.30",
        "750",
    ),
    (
        "Cars/policy (1).pdf",
        "2026-05-11",
        "PA-7294415",
        "2022 Ford Maverick pickup",
        "Dean",
        "704.90",
        "1,250",
    ),
):
    paper(
        file,
        day,
        f"""
Prairie Lantern Insurance - Personal Auto Declarations
Policy {number}. Issued {date.fromisoformat(day):%m/%d/%Y} for six months.
Vehicle: {car}. Rated driver: {driver} Quintrell. Garaged at {HOME}.

Bodily injury $100,000 / $300,000. Property damage $100,000. Medical payments $5,000.
Collision deductible ${collision}. Comprehensive deductible $250. Towing included.
Six-month premium ${premium}. Discounts: homeowner, paperless, paid in full.
""",
    )
SHOP = paper(
    "Cars/IMG_4410.pdf",
    "2026-01-15",
    """
GALLO'S TIRE & AUTO   RO# 88213   01/15/2026
QUINTRELL, MARISOL   2018 HONDA ODYSSEY   ODO 94,306
CUST STATES SLOW CRANK WHEN COLD. TESTED, FAILED. R&R BATTERY GRP H6, 42 MONTH FREE REPLACEMENT.
LOF 0W-20 SYNTH. ROTATE. FRT PADS 4MM, RECHECK NEXT VISIT. CUST DECLINED CABIN FILTER.
PARTS 241.18  LABOR 78.00  TAX 22.34  TOTAL 341.52
""",
)
for file, day, child, grade, teacher, level, absent, remark in (
    (
        "Kids/report.docx",
        "2026-05-28",
        "Lucia",
        4,
        "Mrs. Thibault",
        "S",
        3,
        "Lucia writes with real voice. She should keep practicing long division.",
    ),
    (
        "Kids/report (2).docx",
        "2026-06-03",
        "Theo",
        2,
        "Mr. Abara",
        "L",
        11,
        "Theo is a kind friend. He rushes his handwriting and is working on raising his hand.",
    ),
):
    paper(
        file,
        day,
        f"""
Sycamore Bend Elementary - Report Card, 2025-2026
Student: {child} Quintrell. Grade {grade}. Teacher: {teacher}.
Area | Result
Reading | Guided reading level {level}
Mathematics | Meets standard
Science | Meets standard
Attendance | {absent} days absent
Comments: {remark} Promoted to grade {grade + 1}. Have a wonderful summer!
""",
    )
TUITION_OLD = paper(
    "Kids/acorns letter.pdf",
    "2024-08-01",
    """
Little Acorns Learning Center, August 1, 2024
Dear Quintrell family,
We are delighted that Nico is joining us. He starts in the Willow room on August 19. His daycare tuition is $312 per week, meals included. Please bring a family photo for our wall.
""",
)
TUITION = mail(
    "Email/Nico is moving up.eml",
    "2026-01-06",
    "Odalys Ferrante <acorns@example.org>",
    "Nico is moving up!",
    """
Hi Marisol,

Now that he is three and out of diapers, Nico joins the Maple room on January 19. The ratio is different there, so his daycare tuition becomes $274 per week. The draft will change by itself. He already knows Miss Joy and calls her Miss Toy.

Odalys
""",
)
mail(
    "Email/New patient.eml",
    "2023-09-12",
    "Alder Run Pediatrics <peds@example.org>",
    "New patient confirmation",
    """
Lucia, Theo and Nico are now in our system. Your children's pediatrician is Dr. Howard Lindqvist. Please arrive fifteen minutes early with your insurance card. The nurse line is answered around the clock.
""",
)
DOCTOR = mail(
    "Email/A note from our office.eml",
    "2026-03-03",
    "Alder Run Pediatrics <peds@example.org>",
    "A note from our office",
    """
Dear families,

Dr. Lindqvist has accepted a teaching post out of state. As of April 1 your children will be seen by Dr. Sunita Varghese. Charts and scheduled well visits carry over, and you need do nothing.
""",
)
ALLERGY = paper(
    "Medical/AVS_0917.pdf",
    "2025-09-17",
    """
Central Allergy Associates - After Visit Summary, 09/17/2025
Patient: Theo Quintrell, 7 years, 52 lb.

Skin prick testing: positive to cashew and pistachio. Negative to peanut, egg, milk and cat dander. Strict avoidance is advised; check pesto and bakery goods. Epinephrine auto-injector prescribed, one pack for home and one for the school nurse. Return in one year.
""",
)

# The cat, and Marisol's mother.

VET = paper(
    "Scans/20260412_0011.pdf",
    "2026-04-12",
    """
Two Creeks Animal Hospital - 11/06/2025
Patient: Waffles, domestic shorthair, spayed female, 12 yr. Weight 8.6 lb, down from 9.9.
Rabies tag 25-30871, good through November 2028.

Owner reports ravenous appetite and yowling at night. T4 is elevated, consistent with hyperthyroidism. Start methimazole 2.5 mg by mouth every twelve hours. Kidney values normal. Recheck bloodwork in a month.
""",
)
CARE = paper(
    "Mami/agreement signed.pdf",
    "2025-05-02",
    """
Larkspur Commons Assisted Living - Residency Agreement
Resident: Amparo Ybarra. Apartment 214. Responsible party: Marisol Quintrell, daughter. May 2, 2025.

The monthly fee is $4,685 and covers three meals a day, housekeeping, laundry and help with bathing. Salon services and cable are extra. Visitors sign in at the desk and may join a meal for $11.

Should the Resident be admitted to an acute care facility, the apartment will be reserved for 28 days, during which the meal portion is credited. Either party may end this agreement on sixty days' notice. Candles and space heaters are not allowed.
""",
)
PROXY = paper(
    "Mami/Untitled 3.docx",
    "2025-03-14",
    """
Yoder Pruitt Law Office, March 14, 2025
Dear Mrs. Ybarra,
Enclosed are the papers you signed. Your daughter Marisol is your agent for banking and property. In the event of your incapacity, your son Ignacio is designated attorney-in-fact for health care. Your living will is on file with your physician.
Please give copies to your children and keep the originals somewhere they can be reached on a weekend.
""",
)
paper(
    "Mami/meds.md",
    "2026-06-09",
    """
# Mami's pills (June)

| what | how much | when |
|---|---|---|
| apixaban | 5 mg | breakfast and dinner |
| lisinopril | 10 mg | breakfast |
| vitamin D | 2000 IU | whenever |

NO ibuprofen. ask about the dizziness. hearing aid batteries are the brown tab ones
""",
)
PENSION = paper(
    "Mami/scan0002.pdf",
    "2026-01-27",
    """
Caja de Retiro del Magisterio del Bajío
Querétaro, a 12 de enero de 2026

Estimada señora Amparo Ybarra:
Le recordamos que los jubilados que residen en el extranjero deben acreditar su supervivencia una vez al año. Deberá presentarse en el consulado más cercano a más tardar el 25 de septiembre, con identificación vigente y comprobante de domicilio. De no hacerlo, se suspenderá el pago de su pensión hasta que regularice su situación.
Atentamente, Lic. Fermín Olvera
""",
)
RECIPE = paper(
    "Notes/de mami.txt",
    "2023-12-20",
    """
Flan de la abuela Chelo

Una lata de leche condensada, una de evaporada, siete huevos y un chorrito de vainilla. Primero haces el caramelo, sin moverlo, mija, que se te azucara. Licúas lo demás y lo cuelas.
Se hornea a baño maría durante 65 minutos, tapado con aluminio. Déjalo enfriar toda la noche antes de voltearlo. No le pongas queso crema como tu tía.
""",
)
mail(
    "Email/boda.eml",
    "2026-05-22",
    "Paloma Ybarra <paloma@example.org>",
    "¡Ya tenemos fecha!",
    """
¡Prima! Nos casamos el 12 de diciembre en la Hacienda Los Arrayanes. Los niños están invitados y quiero que Lucía lleve las arras. Avísame si tu mamá puede viajar para apartarle un cuarto en la planta baja. Besos.
""",
)
CHALET = mail(
    "Email/Confirmation 2026-118.eml",
    "2026-03-30",
    "Chalets du Lac Perdu <chalets@example.org>",
    "Confirmation de réservation",
    """
Bonjour Madame Quintrell,

Nous confirmons la location du chalet Le Huard, au Québec, du 1er au 8 août 2026, pour cinq personnes. Le séjour coûte 1 640 $, taxes comprises.

Une caution de 425 $ sera retenue sur votre carte et remise après l'état des lieux. La literie est fournie, mais pas les serviettes de plage. Le canot et les gilets de sauvetage sont dans la remise.

Au plaisir, Réjean Bouffard
""",
)
TICKET = paper(
    "Cars/scan0009.pdf",
    "2025-08-04",
    """
Ville de Sainte-Odile-des-Monts (Québec) - Constat d'infraction 804 117 552
Le 23 juillet 2025, à 10 h 42, rue du Moulin. Véhicule : Honda Odyssey, plaque de l'Ohio.

Avoir stationné à moins de trois mètres d'une borne d'incendie. Amende et frais : 93 $ au total.
Vous disposez de trente jours pour payer ou transmettre un plaidoyer de non-culpabilité, faute de quoi un jugement pourra être rendu par défaut.
""",
)
paper(
    "Downloads/notice_FR.pdf",
    "2025-12-26",
    """
Appareil à raclette Valbrune, huit poêlons - Mode d'emploi
Huiler légèrement la plaque avant la première utilisation. Préchauffer dix minutes. Ne jamais plonger le socle dans l'eau ni employer d'ustensile métallique. Tenir hors de portée des enfants. Garantie de deux ans sur présentation de la facture.
""",
)

# Work and the rest of the mail.

paper(
    "Scans/20260412_0014.pdf",
    "2026-04-12",
    """
Stonebridge Retirement - Confirmation, 01/09/2023
Participant: Dean Quintrell. Tolliver Freight Systems 401(k) Savings Plan.
Your 401(k) contribution rate is 5% of pay, before tax. Future contributions go to the Target 2050 Fund. Tell us within thirty days if this is not what you asked for.
""",
)
RATE = mail(
    "Dean work/Fwd confirmation.eml",
    "2025-10-08",
    "Dean Quintrell <dean.q@example.org>",
    "Fwd: We processed your request",
    """
finally did it

> Stonebridge Retirement, 10/07/2025
> Dean, we processed your request. Your 401(k) contribution rate is 9% of pay, starting with the next payroll. Your investments have not changed.
""",
)
OFFER = paper(
    "Downloads/MQ signed FINAL.docx",
    "2023-07-10",
    """
Corvane Diagnostics, July 10, 2023
Dear Marisol,
We are pleased to offer you the position of Laboratory Supervisor, starting August 7, at $78,400 a year.
You will accrue 19 days of paid time off a year. Job-related coursework at an accredited institution is reimbursed up to $3,850 per calendar year, given a grade of B or better. Medical coverage begins on your first day.
Employment is at will, and this offer depends on a background check. Please sign and return it by Friday.
""",
)
THREADS = [
    (
        "2025-08-21",
        "Coach Brandt <soccer@example.org>",
        "Fall soccer",
        "Practice is at Miller Park, field 3. Shin guards are required. We still need snack volunteers.",
    ),
    (
        "2025-09-09",
        "Ignacio Ybarra <nacho@example.org>",
        "Re: Thanksgiving",
        "We can come Wednesday to Saturday. I'll get Mami on the way. Is the air mattress still leaking?",
    ),
    (
        "2025-10-02",
        "Summit Ridge Roofing <roof@example.org>",
        "Your estimate",
        "Thanks for having us out. Our estimate to tear off and replace the roof is $14,260 with architectural shingles. It has perhaps three winters left. Gutters would be extra.",
    ),
    (
        "2025-10-13",
        "Bev Szymanski <bev@example.org>",
        "book club",
        "My place this month. Nobody finished it, come anyway. Bring the folding chairs.",
    ),
    (
        "2025-11-04",
        "Dean Quintrell <dean.q@example.org>",
        "before I forget",
        "I moved the birth certificates and the titles to the safe deposit box at the Vine Street branch, number 608. Key is in my sock drawer. Also we're out of coffee.",
    ),
    (
        "2025-12-01",
        "Alder Run Library <library@example.org>",
        "Items due soon",
        "Three items are due on 12/04/2025. They will renew by themselves unless someone is waiting.",
    ),
]
MBOX = keep(
    "Email/old laptop/Inbox.mbox",
    "2026-01-02",
    b"".join(
        f"From mailer@example.org {moment(thread[0]).ctime()}\n".encode()
        + as_mail(*thread, ending="\n")
        + b"\n"
        for thread in THREADS
    ),
)


def calendar_file():
    events = [
        ("20260414T153000", "Lucia orthodontist consult", "Brightline Orthodontics", ""),
        ("20260516T140000", "Lucia violin recital", "Grange Auditorium", ""),
        ("20260721T101500", "Mami cardiology", "Riverbend Heart Center", ""),
        ("20260801T060000", "Leave for Quebec", "", ""),
        ("20260818T173000", "Meet the teacher", "Sycamore Bend", ""),
        ("20260912T130000", "Theo birthday party", "Pinwheel Lanes", ""),
        ("20260107T183000", "Cub Scouts", "St. Brendan's basement", "FREQ=WEEKLY;BYDAY=WE"),
    ]
    text = "BEGIN:VCALENDAR\nPRODID:-//example.org//Quintrell//EN\nVERSION:2.0\n"
    for start, title, place, rule in events:
        text += (
            f"BEGIN:VEVENT\nDTSTART:{start}\nDTSTAMP:20260630T120000Z\nUID:q{start}@example.org\n"
        )
        if rule:
            text += f"RRULE:{rule}\n"
        text += f"LOCATION:{place}\nSUMMARY:{title}\nEND:VEVENT\n"
    return (text + "END:VCALENDAR\n").replace("\n", "\r\n").encode()


CALENDAR = keep("Downloads/basic.ics", "2026-06-30", calendar_file())


# A year of spending. A row is (day, description, category, cents); money going out is positive.


def spending():
    dice = random.Random(2718)
    checking, card = [], []
    shops = [
        ("HARVEST BARN #0412 ALDER RUN OH", "Groceries", 4200, 21900, 4),
        ("QUIKFILL 7731", "Gas", 2900, 6200, 3),
        ("TST* NOODLE PARLOR", "Dining", 2400, 6900, 1),
        ("SQ *BEAN COUNTER, LLC", "Dining", 450, 1600, 2),
        ("TAQUERIA EL FARO", "Dining", 2100, 5800, 1),
        ("WELLSPRING RX 228", "Health", 1200, 5700, 1),
    ]
    for month in range(1, 13):
        mortgage = 195240 if month < 4 else 201157
        for day, text, cents in (
            (1, "HARBOR ELM MTG ACH PMT", mortgage),
            (9, "SKYLARK INTERNET AUTOPAY", 5499),
            (15, "TOLLIVER FREIGHT PAYROLL PPD", -dice.randint(395000, 420000)),
            (27, "CORVANE DIAG DIR DEP", -431608),
            (12, "ONLINE TRANSFER TO SAVINGS", 220000),
            (18, "ATM WITHDRAWAL VINE ST", 2000 * dice.randint(2, 9)),
            (22, "ALDER RUN CITY WATER WEB PMT", dice.randint(5800, 11900)),
        ):
            checking.append((date(2025, month, day), text, "", cents))
        if month % 3 == 1:
            checking.append((date(2025, month, 5), "JUNIPER HOLLOW HOA LOCKBOX", "", 16500))
        for text, category, least, most, visits in shops:
            for day in dice.sample(range(1, 29), visits):
                card.append((date(2025, month, day), text, category, dice.randint(least, most)))
        if month in (3, 8, 11, 12):
            card.append(
                (date(2025, month, 6), "TWO CREEKS ANIMAL HOSP", "Pets", dice.randint(6500, 34000))
            )
        if month in (4, 5, 9):
            card.append(
                (date(2025, month, 13), "PLANK & BOLT HARDWARE", "Home", dice.randint(7000, 26000))
            )
        paid = sum(row[3] for row in card if row[0].month == month)
        checking.append((date(2025, month, 28), "MERIDIAN CARD EPAY", "", paid))
        card.append((date(2025, month, 28), "PAYMENT - THANK YOU", "Payment", -paid))
    for week in range(52):
        checking.append(
            (date(2025, 1, 6) + timedelta(weeks=week), "LITTLE ACORNS LRNG CTR ACH", "", 31200)
        )
    return sorted(checking), sorted(card)


CHECKING, CARD = spending()
BANK_FILES = ("Money/Checking_x3907_20250630.csv", "Money/Checking_x3907_20251231.csv")
CARD_FILES = ("Downloads/transactions.csv", "Downloads/transactions (1).csv")


def exports():
    def save(name, day, rows):
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        keep(name, day, text.getvalue().encode())

    balance = 684215
    for half, saved in enumerate(("2025-07-03", "2026-01-05")):
        rows = []
        for day, text, _, cents in CHECKING:
            if (day.month - 1) // 6 == half:
                balance -= cents
                sides = [dollars(cents), ""] if cents > 0 else ["", dollars(-cents)]
                rows.append([f"{day:%m/%d/%Y}", text, *sides, dollars(balance)])
        save(
            BANK_FILES[half],
            saved,
            [["Posting Date", "Description", "Debit", "Credit", "Balance"], *reversed(rows)],
        )
        rows = [
            [
                f"{day:%m/%d/%Y}",
                f"{day + timedelta(1):%m/%d/%Y}",
                text,
                category,
                f"{cents / 100:.2f}",
            ]
            for day, text, category, cents in CARD
            if (day.month - 1) // 6 == half
        ]
        save(
            CARD_FILES[half],
            saved,
            [["Trans. Date", "Post Date", "Merchant", "Category", "Amount"], *rows],
        )


def added(rows, word, months=range(1, 13)):
    """The total of the rows that name a payee or a category, with and without the comma."""
    cents = sum(
        row[3] for row in rows if row[0].month in months and (word in row[1] or word == row[2])
    )
    forms = {dollars(cents), dollars(cents).replace(",", "")}
    return sorted(forms | {form.removesuffix(".00") for form in forms})


# The piles: bills, newsletters, claims, advertising and lists.

GAS = {}  # (year, month) -> (file, amount)


def piles():
    dice = random.Random(614)
    typical = [148, 131, 96, 58, 31, 19, 16, 15, 20, 44, 87, 126]
    for step in range(18):
        day = date(2025 + step // 12, step % 12 + 1, 24)
        used = typical[day.month - 1] + dice.randint(-9, 9)
        amount = dollars(4135 + used * 83)
        name = paper(
            f"Bills/Stmt_{dice.randrange(16**6):06x}.pdf",
            day,
            f"""
Scioto Valley Gas - Your natural gas bill
Account 2204-7781-03. Dean Quintrell, {HOME}. Statement date {day:%m/%d/%Y}.

Usage {used} CCF at $0.83. Fixed delivery charge $41.35. Previous balance paid, thank you.
Total due ${amount} by {day + timedelta(18):%m/%d/%Y}.

Smell rotten eggs? Leave first, then call. Lower your water heater to 120 degrees and change your furnace filter to save. Ask about budget billing.
""",
        )
        GAS[day.year, day.month] = (name, amount)
    items = [
        "Picture day is coming. Order forms went home in backpacks.",
        "Students must be fever free for 24 hours before returning to school.",
        "Please pull all the way forward in the car line. Late pickups wait in the office.",
        "Reading night was a hit! Ask your child's teacher about just-right levels.",
        "Our cafeteria has a nut-free table. Tell the nurse about any new allergy.",
        "Every day counts: call the attendance line when your child is absent.",
        "The PTO needs volunteers for the carnival and the book fair.",
        "Lunch accounts can be refilled online. Lunch is $3.25.",
        "Holiday lights parade: the choir meets at the flagpole.",
        "Report cards can be viewed in the parent portal.",
    ]
    for step in range(17):
        day = date(2025, 8, 22) + timedelta(weeks=2 * step + step // 3)
        body = (
            f"The Otter Update for {day:%B} {day.day}, {day.year}\n\n"
            + "\n\n".join(dice.sample(items, 5))
            + "\n\nGo Otters! Principal Nakagawa"
        )
        if step % 3:
            mail(
                f"Email/school/Otter Update ({step}).eml",
                day,
                "Sycamore Bend Elementary <office@example.org>",
                "Otter Update",
                body,
                rich=True,
            )
        else:
            paper(f"Downloads/newsletter ({step}).pdf", day, "Sycamore Bend Elementary\n" + body)
    for step in range(11):
        day = date(2025, 7, 9) + timedelta(31 * step)
        service, share = dice.choice(
            [
                ("Office visit", 30),
                ("Specialist visit", 55),
                ("Urgent care", 85),
                ("Video visit", 10),
            ]
        )
        paper(
            f"Medical/EOB_{550812 + 977 * step}.pdf",
            day,
            f"""
Buckthorn Health - Explanation of Benefits. THIS IS NOT A BILL.
Processed {day:%m/%d/%Y}. Patient: {dice.choice(["Marisol", "Dean", "Lucia", "Theo", "Nico"])} Quintrell. In network.
{service}. Billed ${dollars(dice.randint(14000, 39000))}. Your copay ${share}.00. Applied to deductible $0.00.

Not an emergency? Skip the ER and save with a video visit. You have the right to appeal this decision.
""",
        )
    pitches = [
        (
            "RateSprout",
            "Marisol, your new mortgage payment",
            "Your monthly mortgage payment could be $1,{n}9! Homeowners in Alder Run are locking in an interest rate of 2.99% for the first year.",
        ),
        (
            "Gecko Point Auto",
            "Your Honda Odyssey insurance",
            "Your six-month premium: as low as $3{n}. Pick a collision deductible of $100 and switch in minutes.",
        ),
        (
            "Zoomwave Fiber",
            "Your internet bill",
            "Your internet plan is ${n}.95 per month when you switch today. No contract and no surprises.",
        ),
        (
            "HomeGuard Notices",
            "FINAL NOTICE: warranty expiring",
            "The warranty on your water heater, furnace or refrigerator may end on 12/31/2026. Protect them for ${n} a month.",
        ),
        (
            "Evergreen Term",
            "Your life insurance policy",
            "Dean is pre-selected for a life insurance benefit of $500,000 at ${n} a month. Reference LT-90{n}. No exam.",
        ),
        (
            "Bright Sprouts Academy",
            "Now enrolling near you",
            "Daycare tuition is just $2{n} per week for your first month, with no late pickup fees.",
        ),
        (
            "StormPro Exteriors",
            "Your roof estimate is waiting",
            "Replace your roof from $7,9{n}. Hail damage? We can help with your deductible.",
        ),
    ]
    for step in range(21):
        firm, subject, pitch = pitches[step % 7]
        day = date(2025, 5, 3) + timedelta(20 * step + dice.randrange(15))
        body = (
            pitch.format(n=dice.randint(31, 49))
            + "\n\nThis is an advertisement. Not everyone will qualify. We are not affiliated with your current provider. Unsubscribe at stop@example.org."
        )
        mail(
            f"Email/{day:%Y%m%d}-{1000 + step}.eml",
            day,
            f"{firm} <deals@example.org>",
            subject,
            body,
            rich=step % 2 == 0,
        )
    chores = [
        "cat litter",
        "call HOA re fence??",
        "Mami - refill pills, bring flan",
        "oil change truck",
        "pay daycare",
        "Theo epipen form",
        "look at 401k",
        "take down xmas lights",
        "eggs, tortillas, dish soap",
        "find Lucia's rosin",
        "sump pump making noise",
        "book chiropractor",
        "passports!!",
    ]
    for step in range(15):
        day = date(2025, 9, 7) + timedelta(21 * step)
        paper(
            f"Notes/New Note {step + 1}.md",
            day,
            f"{day.month}/{day.day}\n\n"
            + "\n".join(f"- {chore}" for chore in dice.sample(chores, 5)),
        )
    for step in range(6):
        day = date(2026, step + 1, 2)
        paper(
            f"Mami/Larkspur Life {day:%b}.docx",
            day,
            f"Larkspur Life, {day:%B %Y}\n"
            + "\n".join(
                dice.sample(
                    [
                        "Chair yoga meets in the sunroom after breakfast.",
                        "Welcome back to our friends who were in the hospital.",
                        "The van goes to the pharmacy and the bank on Tuesdays.",
                        "Families: a lawyer will give a free talk on planning ahead.",
                        "Please label all clothing.",
                        "Lotería night returns by popular demand.",
                    ],
                    4,
                )
            ),
        )
    keep("Downloads/dec page (1).pdf", "2026-06-14", FILES[HOMEOWNERS][1])


exports()
piles()

QUESTIONS = []


def ask(kind, question, file=None, evidence=(), answers=(), wrong=()):
    QUESTIONS.append(
        {
            "id": f"second-{len(QUESTIONS) + 1:02}",
            "kind": kind,
            "question": question,
            "evidence": list(evidence),
            "answers": list(answers),
            "wrong": list(wrong),
            "file": file,
        }
    )


ask(
    "plain",
    "What's the interest rate on our mortgage?",
    CLOSING,
    ["fixed interest rate 3.125%"],
    ["3.125"],
    ["2.99"],
)
ask(
    "plain",
    "What is the family out-of-pocket maximum on our health plan?",
    HEALTH,
    ["out-of-pocket maximum of $8,900"],
    ["8,900", "8900"],
)
ask(
    "plain",
    "How much does Dean's company match in the 401k?",
    RETIRE,
    ["matches 75 cents per dollar"],
    ["75 cents", "75%", "0.75", "75 percent"],
)
ask(
    "plain",
    "What's the collision deductible on the Odyssey?",
    "Cars/policy.pdf",
    ["Honda Odyssey", "Collision deductible $750"],
    ["750"],
    ["1,250"],
)
ask(
    "plain",
    "policy number for the Maverick",
    "Cars/policy (1).pdf",
    ["Ford Maverick", "PA-7294415"],
    ["PA-7294415"],
    ["PA-6610482", "HO-5530917"],
)
ask(
    "plain",
    "Who was Lucia's teacher this past year?",
    "Kids/report.docx",
    ["Teacher: Mrs. Thibault"],
    ["Thibault"],
    ["Abara"],
)
ask(
    "plain",
    "How many days was Theo absent?",
    "Kids/report (2).docx",
    ["Theo Quintrell", "11 days absent"],
    ["11", "eleven"],
    ["3 days"],
)
ask(
    "plain",
    "How much was the gas bill dated March 2025?",
    GAS[2025, 3][0],
    ["Statement date 03/24/2025", f"Total due ${GAS[2025, 3][1]}"],
    [GAS[2025, 3][1]],
    [GAS[2026, 3][1], GAS[2025, 2][1]],
)
ask(
    "plain",
    "What was our property tax for tax year 2024?",
    "Taxes/2024/county.pdf",
    ["property tax for 2024: $6,088.20"],
    ["6,088.20", "6088.20"],
    ["5,412.66", "6,731.48"],
)
ask(
    "plain",
    "What was the daycare tuition when Nico first started?",
    TUITION_OLD,
    ["tuition is $312 per week"],
    ["312"],
    ["274"],
)
ask(
    "plain",
    "When is the water heater warranty up?",
    HEATER,
    ["through 10/22/2032"],
    ["2032"],
    ["12/31/2026"],
)
ask(
    "plain",
    "How much was the estimate we got for the roof?",
    MBOX,
    ["replace the roof is $14,260"],
    ["14,260", "14260"],
)
ask(
    "plain",
    "Where's Theo's birthday party?",
    CALENDAR,
    ["Pinwheel Lanes"],
    ["Pinwheel"],
    ["Grange"],
)
ask(
    "plain",
    "what size furnace filter do we need",
    SITTER,
    ["furnace filter is 16x25x4"],
    ["16x25x4", "16 x 25 x 4"],
)

ask("paraphrase", "How tall a fence can we put up?", HOA, ["shall not exceed 54 inches"], ["54"])
ask(
    "paraphrase",
    "When do the Christmas lights have to come down?",
    HOA,
    ["no later than January 21"],
    ["January 21", "January 21st", "Jan 21", "21 January"],
)
ask(
    "paraphrase",
    "My brother wants to park his camper in our driveway. How long is OK?",
    HOA,
    ["no more than 72 hours"],
    ["72", "three days"],
)
ask("paraphrase", "What will a trip to the ER cost us?", HEALTH, ["copayment of $375"], ["375"])
ask(
    "paraphrase",
    "How many times can I see the chiropractor?",
    HEALTH,
    ["limited to 18 visits"],
    ["18", "eighteen"],
    ["40 visits"],
)
ask(
    "paraphrase",
    "What do they charge if I'm running behind getting Nico from daycare?",
    DAYCARE,
    ["assessed $3 per minute"],
    ["$3", "3 per minute", "3 dollars"],
    ["$28"],
)
ask(
    "paraphrase",
    "Nico's burning up. How long before he can go back to daycare?",
    DAYCARE,
    ["readmitted after 36 hours"],
    ["36"],
    ["24 hours"],
)
ask(
    "paraphrase",
    "How long does Dean have to stay at his job to keep the retirement money they put in?",
    RETIRE,
    ["four years of service"],
    ["four years", "4 years"],
    ["five years", "sixty days"],
)
ask(
    "paraphrase",
    "If the basement pump quits and we get water down there, how much would insurance pay?",
    HOMEOWNERS,
    ["sump equipment, limit $12,500"],
    ["12,500", "12500"],
    ["418,000"],
)
ask(
    "paraphrase",
    "Where's the breaker box?",
    SITTER,
    ["behind the pegboard"],
    ["pegboard"],
    ["Vine Street"],
)
ask(
    "paraphrase",
    "How many miles were on the van last time it was in the shop?",
    SHOP,
    ["ODO 94,306"],
    ["94,306", "94306"],
)
ask(
    "paraphrase",
    "Which nuts can't my son eat?",
    ALLERGY,
    ["positive to cashew and pistachio"],
    ["cashew", "cashews"],
)
ask(
    "paraphrase",
    "What pills is the cat on?",
    VET,
    ["methimazole 2.5 mg"],
    ["methimazole"],
    ["apixaban", "lisinopril"],
)
ask(
    "paraphrase",
    "If Mom ends up in the hospital, how long do they hold her room?",
    CARE,
    ["reserved for 28 days"],
    ["28"],
    ["sixty days", "90 days"],
)
ask(
    "paraphrase",
    "Who makes medical decisions for my mother if she can't?",
    PROXY,
    ["Ignacio is designated attorney-in-fact"],
    ["Ignacio"],
)
ask(
    "paraphrase",
    "Will my employer chip in if I go back to school?",
    OFFER,
    ["reimbursed up to $3,850"],
    ["3,850", "3850"],
)

ask(
    "cross-language",
    "What's the deadline for Mom's proof of life for her Mexican retirement money?",
    PENSION,
    ["el 25 de septiembre"],
    ["September 25", "September 25th", "25 September", "Sept 25", "25 de septiembre"],
)
ask(
    "cross-language",
    "How many eggs go in Grandma's custard?",
    RECIPE,
    ["siete huevos"],
    ["seven", "7", "siete"],
)
ask(
    "cross-language",
    "How big is the security deposit on the lake cabin in Canada?",
    CHALET,
    ["caution de 425 $"],
    ["425"],
)
ask(
    "cross-language",
    "How much was the ticket for parking by the fire hydrant?",
    TICKET,
    ["93 $ au total"],
    ["93"],
)

ask(
    "current",
    "What's our monthly mortgage payment?",
    ESCROW,
    ["payment is $2,096.84"],
    ["2,096.84", "2096.84"],
    ["1,874.32", "2,011.57"],
)
ask("current", "How much are the HOA dues?", DUES, ["$198 per quarter"], ["198"], ["165", "230"])
ask(
    "current",
    "What are we paying for daycare these days?",
    TUITION,
    ["$274 per week"],
    ["274"],
    ["312"],
)
ask(
    "current",
    "How much is our internet per month?",
    INTERNET,
    ["$76.49 per month"],
    ["76.49"],
    ["54.99"],
)
ask(
    "current",
    "Who is the kids' pediatrician?",
    DOCTOR,
    ["Dr. Sunita Varghese"],
    ["Varghese"],
    ["Howard Lindqvist"],
)
ask(
    "current",
    "What percent is Dean contributing to his 401k now?",
    RATE,
    ["contribution rate is 9%"],
    ["9%", "9 percent", "nine percent"],
    ["5%", "three percent"],
)

# Where a sum needs both halves of the year, file names the second, and wrong holds each half alone.
FIRST, SECOND = range(1, 7), range(7, 13)
ask(
    "sum",
    "How much did we pay Little Acorns in 2025? I need it for taxes.",
    BANK_FILES[1],
    [],
    added(CHECKING, "ACORNS"),
    added(CHECKING, "ACORNS", FIRST),
)
ask(
    "sum",
    "What did we spend at Two Creeks Animal Hospital in all of 2025?",
    CARD_FILES[1],
    [],
    added(CARD, "TWO CREEKS"),
    added(CARD, "TWO CREEKS", SECOND),
)
ask(
    "sum",
    "How much did we spend at Harvest Barn in October 2025?",
    CARD_FILES[1],
    [],
    added(CARD, "HARVEST BARN", [10]),
)
ask(
    "sum",
    "Total the Dining category on the credit card for January through June 2025.",
    CARD_FILES[0],
    [],
    added(CARD, "Dining", FIRST),
    added(CARD, "Dining"),
)
ask(
    "sum",
    "What did our city water payments come to from July to December 2025?",
    BANK_FILES[1],
    [],
    added(CHECKING, "CITY WATER", SECOND),
    added(CHECKING, "CITY WATER"),
)

ask("absent", "How much life insurance does Dean have?", wrong=["500,000"])
ask("absent", "What's Waffles's microchip number?", wrong=["25-30871"])
ask(
    "absent",
    "When does the refrigerator warranty end?",
    wrong=["2032", "12/31/2026", "December 31, 2026"],
)
ask("absent", "How much was the gas bill dated October 2024?", wrong=[GAS[2025, 10][1]])
ask(
    "absent",
    "What's the license plate number on Dean's truck?",
    wrong=["PA-7294415", "804 117 552"],
)


def main():
    if len(sys.argv) != 2:
        sys.exit(f"usage: {sys.argv[0]} FOLDER")
    folder = Path(sys.argv[1]).resolve()
    for name, (day, data) in FILES.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        seconds = moment(day).timestamp()
        os.utime(path, (seconds, seconds))
    with open(f"{folder}.questions.jsonl", "w", encoding="utf-8") as out:
        for question in QUESTIONS:
            print(json.dumps(question, ensure_ascii=False), file=out)


if __name__ == "__main__":
    main()
