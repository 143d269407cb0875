#include "airlock/inside/worker/spelling_names.h"

// clang-format off
#define NAMES(rows) "(?<!\\pL)(?:(*F)" rows ")"
/* The first row that matches wins, so "salle de bain" stands before any "salle". */
#define ROW(entry, names) "|(?:" names ")(?!\\pL)(*:" entry ")"

const char counted_names[] = NAMES(
    ROW("adults", "adults?|erwachsene[nr]?|adultes?|adult[oa]s?")
    ROW("children", "child|children|kids?|kind|kindern?|enfants?|niñ[oa]s?|hij[oa]s?")
    ROW("infants", "infants?|baby|babies|babys|säuglinge?|kleinkind(?:ern?)?|bébés?|nourrissons?|"
                   "bebés?")
    ROW("people", "people|persons?|guests?|travell?ers?|personen|leute|gast|gästen?|reisende[nr]?|"
                  "personnes?|voyageurs?|invités?|personas?|viajer[oa]s?|huésped(?:es)?|invitados?")
    ROW("pets", "pets?|dogs?|cats?|haustiere?n?|hunde?n?|katzen?|animal|animaux|chiens?|chats?|"
                "mascotas?|perr[oa]s?|gat[oa]s?")
    ROW("nights", "nights?|nacht|nächten?|übernachtung(?:en)?|nuits?|nuitées?|noches?")
    ROW("bedrooms", "bed ?rooms?|schlafzimmern?|chambres? à coucher|dormitorios?|recámaras?")
    ROW("bathrooms", "bath ?rooms?|badezimmern?|bad|bädern?|salles? de bains?|baños?")
    ROW("rooms", "rooms?|(?:doppel|einzel|hotel)?zimmern?|raum|räumen?|chambres?|pièces?|"
                 "habitación|habitaciones")
    ROW("meals", "meals?|mahlzeit(?:en)?|repas|comidas?")
    ROW("tickets", "tickets?|(?:fahr|eintritts)karten?|billets?|billetes?|boletos?|entradas?")
    ROW("cars", "cars?|vehicles?|autos?|fahrzeuge?n?|voitures?|véhicules?|coches?|carros?|"
                "vehículos?")
    ROW("drivers", "drivers?|fahrer(?:n|in)?|conducteurs?|conductor(?:a|es)?")
    ROW("bags", "bags?|suitcases?|koffern?|gepäckstücke?n?|bagages?|valises?|maletas?")
    ROW("items", "items?|stück|artikel|articles?|artículos?")
    ROW("options", "options?|optionen|angebote?|opción|opciones"));

const char purpose_names[] = NAMES(
    ROW("budget", "budgets?|presupuesto")
    ROW("price", "prices?|costs?|quotes?|charge[sd]?|fees?|paid|premiums?|rents?|"
                 "\\pL*(?:preis|kosten|miete|beitrag|gebühr(?:en)?)|kostet|prämie|"
                 "prix|coûts?|coûte|loyer|tarif|devis|frais|precio|costes?|costo|cuesta|alquiler|"
                 "tarifa|cuota")
    ROW("debt", "debts?|loans?|owed|mortgages?|\\pL*(?:schuld(?:en)?|kredit|darlehen)|hypothek|"
                "dettes?|prêt|emprunt|crédit|deudas?|préstamo|hipoteca|crédito")
    ROW("income", "incomes?|salary|wages?|\\pL*(?:einkommen|gehalt|lohn)|revenus?|salaire|"
                  "ingresos?|salario|sueldo"));

#define DOLLARS "(?:dollars?|dólar(?:es)?)"

const char currency_names[] = NAMES(
    ROW("CAD", "ca?\\$|\\$ ?ca|(?:canadian|kanadische[nr]?) dollars?|" DOLLARS " canadien(?:s|ses?)?")
    ROW("AUD", "au?\\$|\\$ ?au|(?:australian|australische[nr]?) dollars?|"
               DOLLARS " australi(?:ens?|anos?)")
    ROW("NZD", "nz\\$|\\$ ?nz|new zealand dollars?")
    ROW("HKD", "hk\\$|\\$ ?hk|hong kong dollars?")
    ROW("SGD", "s\\$|\\$ ?sg|singapore dollars?")
    ROW("MXN", "mx\\$|\\$ ?mx|mexican pesos?|pesos? mexicanos?")
    ROW("ARS", "\\$ ?ar|pesos? argentinos?")
    ROW("CLP", "\\$ ?cl|pesos? chilenos?")
    ROW("COP", "\\$ ?co|pesos? colombianos?")
    ROW("BRL", "r\\$")
    ROW("USD", "us\\$|\\$ ?us|\\$|" DOLLARS)
    ROW("EUR", "€|euros?")
    ROW("GBP", "£(?:gb)?|pounds?|pfund|livres?|libras?")
    ROW("CHF", "francs?|franken|francos?")
    ROW("CNY", "cn¥|元|yuan")
    ROW("JPY", "(?:jp)?[¥￥]|円|yens?")
    ROW("INR", "₹|rs|rupees?")
    ROW("KRW", "₩|won")
    ROW("PLN", "zł")
    ROW("CZK", "kč")
    ROW("RUB", "₽|руб")
    ROW("UAH", "₴")
    ROW("TRY", "₺")
    ROW("ILS", "₪")
    ROW(UNLISTED, "pesos?|cents?|centimes?|céntimos?|centavos?|pence|cfa|canadian|australian|"
                  "egyptian|jamaican|taiwan"));

#define PER "(?:per|pro|par|por|je|every|jede[nrs]?|chaque|cada|/)"

const char period_names[] =
    "(?:(?<!\\pL)|(?=/))(?:(*F)"
    ROW(UNLISTED, "quarter(?:ly)?|fortnight(?:ly)?|(?:bi|semi)-?\\pL+ly|twice|quartal|halbjahr|"
                  "(?:viertel|halb|zwei)\\pL+lich\\pL*|(?:tri|bi|se)mestr\\pL+|quincena\\pL*")
    "|(?:" PER " ?)?(?:(*F)"
    ROW("an hour", "hours?|hourly|hr?|stunde|std|stündlich\\pL*|stunden(?:lohn|satz)|heure|hora")
    ROW("a night", "nights?|nightly|nacht|übernachtung|nuit|nuitée|noche")
    ROW("a day", "days?|daily|tag|täglich\\pL*|jour|día|diari[oa]s?")
    ROW("a week", "weeks?|weekly|wk|woche|wöchentlich\\pL*|semaine|hebdomadaires?|semana|"
                  "semanal(?:es)?")
    ROW("a month", "months?|mo|monthly|pcm|monat|mtl|monatlich\\pL*|monats\\pL+|mois|mensuel(?:le)?s?|"
                   "mes|mensual(?:es)?")
    ROW("a year", "years?|yr|yearly|annual(?:ly)?|annum|p\\.a|jahr|jährlich\\pL*|jahres\\pL+|"
                  "(?<=par |/|l'|l’)an|année|annuel(?:le)?s?|año|anual(?:es)?")
    ROW("a person", "person|each|p\\.p|kopf|personne|persona")
    ")|" PER "(?:(?<=/)| ) ?\\w(*:" UNLISTED "))";

#define A_YEAR "(?: ?/ ?| (?:a|per|pro|im|par|al|por) )(?:year|yr|jahr|an|año)"
#define KILOMETERS "(?:km|kilomet(?:er|re)s?|kilometern|kilomètres?|kilómetros?)"
#define METERS "(?:met(?:er|re)s?|metern|mètres?|metros?)"
#define DEGREES "(?:[°º] ?|(?:degrees?|grad|degrés?|grados?) )?"

const char unit_names[] = NAMES(
    ROW("%", "per ?cent|prozent|pour ?cent|por ciento")
    ROW("years old", "years?[ -]old|jahre? alt|años de edad")
    ROW("months old", "months?[ -]old|monate? alt|meses de edad")
    ROW("years", "yrs?|jahr|jahren?|ans?|années?|años?")
    ROW("months", "monat|monaten?|mois|mes|meses")
    ROW("weeks", "wochen?|semaines?|semanas?")
    ROW("days", "tag|tagen?|jours?|días?")
    ROW("hours", "h|hrs?|stunden?|std|heures?|horas?")
    ROW("minutes", "mins?|minuten|minutos?")
    ROW("mcg/L", "[uµμ]g/l")
    ROW("mcg/dL", "[uµμ]g/dl")
    ROW("umol/L", "[µμ]mol/l")
    ROW("mIU/L", "m(?:u|ui|ie)/l|[uµμ](?:iu|ui)/ml")
    ROW("IU/L", "(?:ie|ui)/l")
    ROW("IU", "ie|ui|i\\.e")
    ROW("mcg", "[uµμ]g|mi[ck]rogram(?:s|m|mes?|os?)?")
    ROW("mg", "mill?igram(?:s|m|mes?|os?)?")
    ROW("g", "gram(?:s|m|mes?|os?)?")
    ROW("kg", "kilos?|kilogram(?:s|m|mes?|os?)?")
    ROW("lb", "pounds?")
    ROW("oz", "ounces?")
    ROW("tons", "tonne[ns]?|toneladas?")
    ROW("mL", "mill?ilit(?:er|re|ro)s?")
    ROW("L", "lit(?:er|re|ro)s?|litern")
    ROW("gallons", "gal|gallonen|galón|galones")
    ROW("cups", "tasse[ns]?|tazas?")
    ROW("km a year", KILOMETERS A_YEAR)
    ROW("miles a year", "miles" A_YEAR)
    ROW("km/h", "kmh|kph|stundenkilometer")
    ROW("square feet", "sq ?ft|ft²|square foot")
    ROW("square meters", "m²|m\\^?2|qm|quadratmetern?|square " METERS "|" METERS " (?:carrés?|cuadrados?)")
    ROW("cubic meters", "m³|m\\^?3|kubikmetern?|cubic " METERS "|" METERS " (?:cubes?|cúbicos?)")
    ROW("mm", "mill?[ií]" METERS)
    ROW("cm", "[cz]ent[ií]" METERS)
    ROW("km", KILOMETERS)
    ROW("m", METERS)
    ROW("inches", "in|inch|zoll|pouces?|pulgadas?")
    ROW("feet", "ft|foot|fuß|pieds?|pies?")
    ROW("miles", "mi|meilen?|millas?")
    ROW("hectares", "ha|hektar|hectáreas?")
    ROW("degrees C", DEGREES "(?:c|celsius|centígrados?)")
    ROW("degrees F", DEGREES "(?:f|fahrenheit)")
    ROW("kWh", "kilowatt(?:[ -]?hours?|stunden?|-?heures?)|kilovatios?[ -]hora")
    ROW("kW", "kilowatts?|kilovatios?")
    ROW("W", "watts?|vatios?")
    ROW("V", "volts?|voltios?")
    ROW("A", "amps?|amp[eè]res?|amperios?")
    ROW("GB", "go|gigabytes?")
    ROW("TB", "to|terabytes?")
    ROW("Mbps", "mbit(?:/s)?")
    ROW("kcal", "calories?|(?:kilo)?kalorien|calorías?")
    ROW("points", "punkte?n?|puntos?")
    ROW("stars", "sterne?n?|étoiles?|estrellas?"));

const char month_names[] = NAMES(
    ROW("1", "jan|january|januar|jänner|janv|janvier|ene|enero")
    ROW("2", "feb|february|februar|f[ée]vr?|f[ée]vrier|febrero")
    ROW("3", "mar|march|mär|mrz|märz|maerz|mars|marzo")
    ROW("4", "apr|april|avr|avril|abr|abril")
    ROW("5", "may|mai|mayo")
    ROW("6", "jun|june|juni|juin|junio")
    ROW("7", "jul|july|juli|juill?|juillet|julio")
    ROW("8", "aug|august|ao[ûu]t|ago|agosto")
    ROW("9", "sept?|september|septembre|sep?tiembre")
    ROW("10", "o[ck]t|o[ck]tober|octobre|octubre")
    ROW("11", "nov|november|novembre|noviembre")
    ROW("12", "de[cz]|de[cz]ember|déc|d[ée]cembre|dic|diciembre"));

/* A larger number, a half or a dozen is not read, but it shows that "two" is not the whole. */
const char number_names[] = NAMES(
    ROW("0", "zero|zéro|cero")
    ROW("1", "one|ein(?:s|e[mnr]?)?|une?|un[oa]")
    ROW("2", "two|zwei|deux|dos")
    ROW("3", "three|drei|trois|tres")
    ROW("4", "four|vier|quatre|cuatro")
    ROW("5", "five|fünf|cinq|cinco")
    ROW("6", "six|sechs|seis")
    ROW("7", "seven|sieben|sept|siete")
    ROW("8", "eight|acht|huit|ocho")
    ROW("9", "nine|neun|neuf|nueve")
    ROW("10", "ten|zehn|dix|diez")
    ROW("11", "eleven|elf|onze|once(?! an? )")
    ROW("12", "twelve|zwölf|douze|doce")
    ROW(UNLISTED, "\\pL+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|dozen|half|"
                  "\\pL*(?:hundert|zig|dreißig)|dutzend|halbe?[nrs]?|"
                  "vingts?|trente|quarante|cinquante|soixante|(?<!per |pour )cents?|douzaines?|demie?|"
                  "veinte|\\pL+(?:enta|cient[oa]s)|treinta|cien|(?<!por )ciento|docenas?|medi[oa]"));

/* "Mil" is a thousand in Spanish, and slang for a million in English. */
const char scale_names[] = "\\s?(?:(*F)"
    ROW("1e3", "k|thousand|grand|tausend|tsd\\.?|mille|mil(?= (?:€|euros|dólares|pesos))")
    ROW("1e6", "m(?![²³23])|mn|millions?|mio\\.?|millionen|mill[oó]n|millones")
    ROW(UNLISTED, "mil|mill|mm|b|bn|billion\\pL*|mrd|mds?|milliard\\pL*|t|hundred|hundert|lakhs?|"
                  "crores?")
    "|[千万萬億亿만](*:" UNLISTED "))";
// clang-format on
