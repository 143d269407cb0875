#include "agents/inside/compute/cues.h"

const char *const cues[CUES] = {
    [CUE_POLITE] = "can you|could you|would you|will you|i would like to know|i d like to know|i "
                   "want to know|tell me|let me know|work out|figure out|find out|kannst "
                   "du|konntest du|sag mir|peux tu|pouvez vous|dis moi|puedes|dime|if any",
    [CUE_FOLLOW_UP] = "and|what about|how about|and what about|and how about|same "
                      "for|just|only|und|was ist mit|wie ist es mit|et|qu en est il|y|que tal",
    [CUE_OTHER_QUESTION] = "who|whose|where|why|how do|how "
                           "long|is|are|does|do|wer|wo|warum|qui|pourquoi|quien|donde|por que",
    [CUE_SUPPOSING] = "say|says|said|can|could|allowed|should|would|if|must|do we have to|do i "
                      "have to|ll have to|need to|will|limit|how long|much "
                      "time|kann|konnen|darf|durfen|muss|mussen|wenn|peut|peux|pouvons|doit|dois|"
                      "devons|puedo|podemos|debo|debemos",
    [CUE_ONE_DOCUMENT] =
        "bill|invoice|premium|quote|fine|receipt|payslip|rate|price|excess|policy|letter|order|"
        "booking|ticket|contract|due|rechnung|angebot|facture|devis|factura|recibo",
    [CUE_WAS] = "much was|viel war|combien etait|cuanto fue",

    [CUE_AT_LEAST] = "at least|mindestens|au moins|al menos",
    [CUE_ABOVE] = "over|above|more than|greater than|bigger than|larger than|exceeding|uber|mehr "
                  "als|plus de|mas de",
    [CUE_AT_MOST] = "at most|up to|no more than|hochstens|au plus",
    [CUE_BELOW] = "under|below|less than|smaller than|unter|weniger als|moins de|menos de",
    [CUE_BETWEEN] = "between|zwischen|entre",

    [CUE_BY_WEEK] =
        "a week|per week|each week|every week|pro woche|par semaine|por semana|a la semana",
    [CUE_BY_MONTH] =
        "a month|per month|pro monat|par mois|al mes|por mes|monthly|monatlich*|mensuel*|mensual*",
    [CUE_BY_YEAR] = "a year|per year|each year|pro jahr|par an|al ano|por ano",
    [CUE_BY_PAYEE] =
        "by payee|by shop|by merchant|which shop|which payee|where did|who did|wofur|wo haben",
    [CUE_EACH_MONTH] = "each month|every month|by month|month by month|which month|what "
                       "month|jeden monat|welchem monat|chaque mois|quel mois|cada mes|que mes",
    [CUE_TIMES] = "how many times|how often|wie oft|combien de fois|cuantas veces",
    [CUE_HOW_MANY] =
        "how many|number of|count|wie viele|wieviele|anzahl|combien de|combien d|cuantos|cuantas",
    [CUE_HOW_MUCH] = "how much|wie viel|wieviel|combien|cuanto",
    [CUE_SPEND] = "spend|spent|spending|outgoings|expenses|expenditure|went on|gone on|go on|went "
                  "to|gone to|went out|paid out|pay out|fork out|forked out|shell out|shelled "
                  "out|splash out|set us back|set me back|take out|took out|taken "
                  "out|withdraw|withdrew|withdrawn|ausgegeben|ausgaben|ausgeben|abgehoben|depense*|"
                  "gasto|gastos|gaste|gastado|gastamos|gastar",
    [CUE_EARN] = "earn|earned|earnings|income|receive|received|paid in|came in|come in|pay me|pay "
                 "us|paid me|paid us|get paid|got paid|refund|refunds|refunded|get back|got "
                 "back|verdient|eingenommen|einnahmen|erhalten|bekommen|erstattet|gagne|recu|"
                 "revenus|rembourse*|ganado|ganamos|recibido|recibimos|ingresos",
    [CUE_PAID] = "paid|charged|billed|donated|came "
                 "to|bezahlt|gezahlt|gekostet|abgebucht|uberwiesen|gespendet|paye|payes|coute|"
                 "preleve|verse|pagado|pagamos|pague|costo|costado|cobrado|cobro",
    [CUE_PAY] = "pay|paying|cost|costs|costing|charge|bill us|bill me|donate|come "
                "to|zahlen|kosten|kostet|payer|pagar",
    [CUE_HANDED] = "take|took|taken|give|gave|given|buy|bought|transfer|transferred|put in|put "
                   "into|save|saved|get from|got from",
    [CUE_TOTAL] = "total|totals|totalled|totaled|altogether|all together|in all|all "
                  "told|overall|add up|adds up|added up|add together|tot "
                  "up|sum|tally|combined|insgesamt|zusammen|summe|gesamt*|addiere|summiere|en "
                  "tout|somme|additionne*|suma",
    [CUE_AVERAGE] =
        "average|averaged|typically|durchschnitt*|im schnitt|moyenne|moyen|promedio|de media",
    [CUE_LARGEST] = "biggest|largest|highest|most expensive|dearest|the "
                    "most|most|grosste*|hochste*|teuerste*|am meisten|plus gros*|plus eleve*|plus "
                    "cher*|plus grand*|mayor|mas caro|mas alto",
    [CUE_SMALLEST] =
        "smallest|lowest|cheapest|the least|least|kleinste*|niedrigste*|billigste*|plus "
        "petit*|moins cher*|menor|mas barato|mas bajo",
    [CUE_PAYMENTS] = "direct debits|standing "
                     "orders|withdrawals|payment|payments|transaction|transactions|purchase|"
                     "purchases|charges|expense|rows|debits|zahlung|zahlungen|buchungen|ausgabe|"
                     "umsatze|paiement*|achat*|operations|pago|pagos|compra|compras|movimientos",
    [CUE_LIST] = "list|show|which|any|zeig*|liste*|welche|montre*|quels|muestra*|lista|cuales",
    [CUE_COMPARE] =
        "more|less|than|compare*|versus|vs|difference|mehr|weniger|vergleich*|moins|menos",
    [CUE_PAST] = "did|was|were|had|have we|have i|has|happened|war|waren|hatte*|haben wir|habe "
                 "ich|etait|avait|avons nous|ai je|fue|hubo|hemos|tuvimos",

    [CUE_MESSAGES] =
        "emails|e mails|mails|messages|inbox|what mail|any mail|much mail|new mail|what email|any "
        "email|what post|nachrichten|welche post|courriels|correos|mensajes",
    [CUE_MESSAGE] = "mail|email|e mail|message|nachricht|courriel|courrier|correo",
    [CUE_ARRIVED] = "came|come|arrive|arrived|sent|send|wrote|write|written|kam|kamen|gekommen|"
                    "geschickt|arrive*|envoye*|llego|llegaron|llegado|enviado*",
    [CUE_FROM] = "from|send|sent|wrote|von|vom|de|du|del",
    [CUE_ABOUT] = "about|regarding|mention*|wegen|uber|sur|sobre",
    [CUE_EVENTS] =
        "what s on|whats on|what is on|what was on|anything on|going on|coming "
        "up|free|busy|available|calendar*|diary|schedule|scheduled|agenda|planned|plans|"
        "appointment*|event|events|happening|doing|booked|termin|termine|kalender|steht|ansteht|"
        "geplant|frei|zeit|los|prevu*|rendez "
        "vous|libre|libres|programme|calendrier|planes|cita|citas|calendario|planeado|eventos",
    [CUE_WHEN] = "when|what day|what date|what time|wann|quand|cuando",
    [CUE_NEXT] = "next|upcoming|nachste*|prochain*|proxim*",
    [CUE_LAST] = "last|latest|most recent|last time|zuletzt|letzte*|dernier*|derniere "
                 "fois|ultim*|ultima vez",
    [CUE_WHAT] = "what|whats|anything|was|etwas|quoi|qu|que|algo",

    [CUE_ACCOUNT] = "credit card|card|current account|checking account|checking|joint "
                    "account|savings account|kreditkarte|girokonto|carte|compte courant|tarjeta",
    [CUE_ANY_PLACE] =
        "place|places|centre|center|club|company|firm|people|surgery|practice|clinic|station|"
        "stations|store|stores|shops|local|usual|branch|website|online|provider|supplier|plan|"
        "sessions|lessons|classes|dinners|meals|tickets|laden|geschaft|firma|magasin|tienda",
    [CUE_EXCEPT] =
        "except|excluding|exclude|without|apart from|other than|besides|not counting|not "
        "including|leaving out|but not|not|ohne|ausser|sauf|hors|sans|excepto|sin",
    [CUE_AND] = "and|or|plus|und|oder|et|ou|y|o",
    [CUE_BEFORE_NAME] = "at|to|from|with|on|bei|an|von|chez|a",
    [CUE_ARTICLE] = "the|a|an|i|our|my|la|le|les|l|el|los|der|die|das",
    [CUE_FILLER] =
        "a|an|the|i|we|you|us|me|my|our|your|he|she|they|it|its|his|her|their|them|s|ve|d|ll|m|re|"
        "t|is|are|am|was|were|be|been|do|does|did|have|has|had|get|got|go|went|gone|make|made|put|"
        "at|on|in|into|to|for|from|of|by|with|over|during|across|through|throughout|within|about|"
        "around|out|up|off|as|so|far|that|this|these|those|there|what|whats|how|much|many|when|all|"
        "whole|entire|full|every|everything|anything|something|each|ever|just|only|please|thanks|"
        "hi|hello|ok|okay|now|then|again|also|too|same|exactly|roughly|approximately|actually|"
        "really|end|ended|calculate|check|know|see|look|looks|like|find|money|amount|amounts|"
        "figure|year|month|course|period|time|times|bank|account|accounts|statement|statements|"
        "spreadsheet|sheet|file|csv|according|household|family|bill|bills|fee|fees|membership|"
        "subscription|visit|visits|visited|trips|shop|shopping|stuff|things|single|one|pounds|"
        "euros|euro|dollars|direct debit*|standing "
        "order*|morning|afternoon|evening|night|new|together|but|der|die|das|den|dem|des|ein|eine|"
        "einen|einem|ich|wir|uns|mir|mich|mein*|unser*|es|ist|sind|bin|war|waren|hat|habe|hab|"
        "haben|hatte*|wurde*|gibt|gab|ging|im|bei|beim|fur|furs|von|vom|zu|zum|zur|auf|aus|mit|um|"
        "vor|wie|hoch|viel|geld|ganze*|alle|alles|jahr|monat|bitte|denn|bisher|schon|noch|rechne|"
        "etwas|abend|nachmittag|vormittag|le|la|les|l|un|une|du|de|au|aux|en|dans|pour|chez|sur|"
        "par|je|j|nous|moi|mon|ma|mes|notre|nos|ai|avons|ont|est|suis|sommes|ete|ce|qu|que|qui|"
        "quoi|quel|quelle|quelles|il|y "
        "a|tout*|annee|argent|montant|soir|matin|el|los|las|del|al|por|para|con|mi|mis|nuestr*|nos|"
        "se|hemos|ha|han|hay|tengo|tenemos|estoy|estamos|fue|cual|todo*|ano|dinero|durante|algo|"
        "tarde",
};
