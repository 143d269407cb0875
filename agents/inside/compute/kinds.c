#include "agents/inside/compute/kinds.h"

#define FUEL "fuel|fuels|petrol|diesel|gasoline|tankstelle*|tanken|carburant*|gasolin*|pfs"
#define INSURANCE "insur*|assurance*|versicherung*|seguro*"
#define EATING                                                                                     \
    "restaurant*|ristorante|pizzeria|pizza|trattoria|osteria|bistro*|brasserie|grill|diner|sushi|" \
    "tandoori|curry|burger*|takeaway|noodle*|gasthaus|gasthof|taberna|mcdonald*|kfc|nando*|"       \
    "deliveroo|just eat|uber eats|doordash|lieferando"
#define CAFES "cafe|cafes|caffe|coffee|espresso|cafeteria|starbucks|costa|kaffee*"

const struct kind kinds[] = {
    { "fuel|petrol|diesel|gasoline|filling up|fill up|petrol station*|gas station*|benzin|sprit|"
      "tanken|getankt|kraftstoff|essence|carburant|gasolina|combustible",
      FUEL "|filling station|filling stn|service station|service stn|gas station|forecourt|"
           "station service|estacion de servicio|shell|esso|bp|texaco|aral|chevron|exxon*|sunoco|"
           "repsol|cepsa|agip|avia|omv",
      "energy|broadband" },
    { "groceries|grocery|food|weekly food shop*|grocery shopping|food shop*|weekly "
      "shop*|supermarket|supermarkets|"
      "lebensmittel*|supermarkt|einkaufe|courses|supermarche*|supermercado*|alimentation",
      "grocer*|supermar*|supermercado*|superstore*|hypermarche|lebensmittel*|alimentation|foods|"
      "foodstore|food market|tesco|sainsbury*|asda|morrisons|waitrose|ocado|aldi|lidl|spar|co op|"
      "coop|rewe|edeka|netto|kaufland|migros|carrefour|leclerc|auchan|intermarche|monoprix|"
      "mercadona|eroski|kroger|safeway|trader joe*|publix|albert heijn",
      FUEL "|" INSURANCE "|bank|mobile" },
    { "vet|vets|veterinar*|tierarzt*|veterinaire*|veto",
      "vet|vets*|veterinar*|veterinaire*|tierarzt*|tieraerzt*|tierklinik|kleintierpraxis|"
      "animal hospital|animal clinic|pet hospital",
      INSURANCE },
    { "dentist|dentists|dental|zahnarzt*|dentiste|dentista",
      "dentist*|dental|orthodont*|zahnarzt*|zahnaerzt*|dentaire", INSURANCE },
    { "pharmacy|chemist|chemists|apotheke|pharmacie|farmacia",
      "pharmac*|chemist|chemists|apotheke*|farmacia|walgreens|cvs", "" },
    { "eating out|eat out|ate out|dining out|dining|meals out|restaurant|restaurants|takeaway*|"
      "essen gehen|restaurantes",
      EATING "|restaurante*|eating out|dining", "" },
    { "coffee|coffees|cafes|coffee shop*|kaffee", CAFES, "" },
    { "gym|leisure centre|sports centre|fitness|fitnessstudio|salle de sport|gimnasio",
      "gym*|puregym|fitness*|leisure|health club|sports centre|mcfit|basic fit|gimnasio", "" },
    { "rent|miete|loyer|alquiler", "rent|lettings|letting|landlord|miete|loyer|alquiler",
      "car|" INSURANCE },
    { "mortgage|hypothek|hipoteca", "mortgage*|hypothek*|baufinanzierung|hipoteca", "" },
    { "electricity|strom|electricite|electricidad|luz",
      "electric|electricity|elec|energy|power|strom*|energie|edf|electricite|electricidad|"
      "iberdrola|endesa",
      "" },
    { "water|wasser|eau|agua", "water|wasser*|eau|eaux|agua|aguas", "" },
    { "broadband|internet", "broadband|fibre*|fiber*|dsl|internet",
      "internet transfer|internet banking|internet payment" },
    { "insurance|versicherung*|assurance|assurances|seguro|seguros", INSURANCE, "" },
    { "cash|cash machine*|cashpoint*|atm|atms|bargeld|geldautomat*|especes|efectivo",
      "cash|cashpoint|atm|bargeld*|geldautomat*|retrait|cajero", "and carry|cash carry|isa" },
    { "trains|train|rail|bahn|zug|tren",
      "train|trains|trainline|rail|railway*|bahn|db vertrieb|sncf|renfe|amtrak", "" },
    { "parking|parken|aparcamiento", "parking|car park|parkhaus|parken|aparcamiento", "" },
    { "childcare|child care|nursery|daycare|kita|creche|guarderia",
      "childcare|childmind*|nursery|daycare|kita|kindergarten|creche|guarderia", "plant|garden" },
    { "books|bookshop*|bookstore*|bucher|livres|libros",
      "book*|waterstones|buchhandlung|"
      "librairie|libreria",
      "booking*|bookmaker*|bookkeep*|booker" },
    { "salary|salaries|wages|gehalt|lohn|salaire|sueldo|nomina",
      "salary|wages|payroll|gehalt*|lohn*|salaire|sueldo|nomina", "" },
    { "haircut|haircuts|hairdresser*|barber|barbers|friseur|coiffeur|peluqueria",
      "hair|hairdress*|barber*|friseur*|coiffeur|coiffure|peluqueria", "" },
    { "taxi|taxis|cab|cabs", "taxi*|cab|cabs|minicab*|uber|lyft", "eats" },
    { "cinema|cinemas|movies|kino|cine", "cinema*|cineworld|odeon|kino*|cine|cines", "" },
    { "streaming", "streaming|netflix|spotify|disney plus|prime video|deezer|dazn", "" },
    { "charity|charities|donations|spenden|dons|donaciones",
      "charity|donation*|oxfam|red cross|unicef|justgiving|spende*|croix rouge|cruz roja", "" },
    { "mobile phone*|mobiles|cell phone*|phone|phones|handy|movil",
      "mobile|wireless|mobilfunk|phone|movil|vodafone|o2|giffgaff|verizon",
      "mobile banking|mobile payment|transfer" },
    { "clothes|clothing|kleidung|vetements|ropa",
      "clothing|clothes|apparel|fashion*|outfitters|primark|zara|uniqlo|h m|zalando|asos", "" },
    { "car repairs|car servicing|garage|mechanic|werkstatt|garagiste",
      "garage|motors|autocentre*|auto repair*|tyres|tires|werkstatt|autohaus", FUEL "|" INSURANCE },
    { "optician|opticians|glasses|optiker|opticien|optica",
      "optic*|optik*|optique|eyecare|specsavers|fielmann", "" },
    { "bakery|baker|bakers|backer|backerei|boulangerie|panaderia",
      "bakery|bakers|bakehouse|backerei|baeckerei|boulangerie|panaderia", "" },
    { "diy|hardware|baumarkt|bricolage",
      "diy|hardware|b q|wickes|screwfix|home depot|baumarkt|bauhaus|hornbach|obi|leroy "
      "merlin|ferreteria",
      "" },
    { "pet food|dog food|cat food|pet shop|pet supplies|tierfutter",
      "pet food*|petfood*|pet shop|pet supplies|pet store|pets at "
      "home|petsmart|petco|zooplus|fressnapf",
      "" },
    { "bus|buses|bus fares|public transport", "bus|buses|transit|tfl|tram|verkehrsbetriebe|ratp",
      "" },
    { "pizza|pizzas|pizzeria", "pizz*|domino*", "" },
    { 0 },
};
