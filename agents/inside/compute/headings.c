#include "agents/inside/compute/headings.h"

#include "agents/inside/compute/wording.h"

static const char out_words[] =
    "out|debit*|withdrawal*|withdrawn|outflow*|outgoing*|spent|expense*|expenditure|charges|soll|"
    "ausgang|ausgange|ausgabe*|belastung*|lastschrift*|auszahlung*|depense*|sortie*|retrait*|cargo*"
    "|"
    "debe|gasto*|uscite|addebit*|af|debet";
static const char in_words[] =
    "paid in|money in|amount in|credit|credits|deposit*|inflow*|incoming*|income|received|receipts|"
    "haben|eingang|eingange|einnahme*|gutschrift*|einzahlung*|recette*|entree*|abono*|haber|"
    "ingreso*|credito|entrate|accredit*|bij";

/* The first that fits decides, so "Balance amount" is a balance and "Value date" a date. */
static const struct {
    enum role role;
    const char *words;
} roles[] = {
    { ROLE_NEVER_SUMMED, "balance|bal|running|cumulative|saldo|kontostand|solde|remaining|reading|"
                         "zahlerstand|odometer|rate|kurs|wechselkurs|taux|limit|disponible" },
    { ROLE_OTHER_DATE, "value date|post date|posted|posting date|completed date|due date|cleared|"
                       "clearing date|settlement date|wertstellung|valutadatum|date de valeur|"
                       "date valeur|fecha valor|f valor" },
    { ROLE_DATE, "date|dated|day|when|month|datum|buchungstag|buchungsdatum|belegdatum|monat|jour|"
                 "mois|fecha|data|timestamp" },
    { ROLE_SIDE_FIGURE, "original*|orig|local|foreign|fremdwahrung*|ursprung*|budget*|planned|"
                        "estimate*|forecast|geplant|prevu|unit|each|vat|mwst|tva|iva|qty|quantity|"
                        "count|anzahl|menge|quantite|cantidad|miles|mileage|km|kwh|litres|liters|"
                        "liter|gallons|hours|stunden|heures|horas|minutes|kg|weight|points|score" },
    { ROLE_CURRENCY, "currency|ccy|wahrung|waehrung|devise|moneda|divisa" },
    { ROLE_FEE, "fee|fees|gebuhr*|frais|comision" },
    { ROLE_OUT, out_words },
    { ROLE_IN, in_words },
    { ROLE_TOTAL, "total|gesamt*|summe|actual" },
    { ROLE_AMOUNT, "amount|amt|sum|betrag|umsatz|montant|importe|monto|importo|bedrag|valor" },
    { ROLE_PRICE,
      "cost|costs|price|paid|value|payment|charge|kosten|preis|prix|cout|precio|coste" },
    { ROLE_CATEGORY, "category|categories|subcategory|kategorie|categorie|categoria" },
    { ROLE_NEVER_SUMMED, "ref|reference|referenz|referencia|number|no|nr|num|numero|nummer|id|code|"
                         "account|konto*|iban|bic|blz|card|check|cheque|year|jahr|zip|postcode|"
                         "phone|mcc" },
    { ROLE_PAYEE, "payee|merchant|counterparty|counter party|name|vendor|shop|store|supplier|"
                  "empfanger*|zahlungsempfanger*|beguenstigter|begunstigter|auftraggeber|handler|"
                  "beneficiaire|beneficiario|comercio|naam" },
    { ROLE_DESCRIPTION, "description|details|narrative|particulars|memo|item|what|"
                        "verwendungszweck|beschreibung|libelle|concepto|descripcion|descrizione|"
                        "omschrijving" },
};

enum role heading_role(const char *folded)
{
    if (word_is(folded, "in"))
        return ROLE_IN;
    /* "Debit/Credit" is one signed amount, or says which of the two each row is. */
    if (folded_has(folded, out_words) && folded_has(folded, in_words))
        return ROLE_AMOUNT;
    for (size_t i = 0; i < COUNT(roles); i++)
        if (folded_has(folded, roles[i].words))
            return roles[i].role;
    return ROLE_UNKNOWN;
}
