#include "agents/inside/check/units.h"

#include <string.h>

#include "base/memory.h"

const struct unit units[] = {
    { FAMILY_MONEY, "GBP", 1, NULL, "£,GBP,pound,pounds,quid,Pfund,livres,libras,sterline" },
    { FAMILY_MONEY, "GBP", 0.01, NULL, "p,pence" },
    { FAMILY_MONEY, "EUR", 1, "currency/EUR", "€,EUR,euro,euros" },
    { FAMILY_MONEY, "EUR", 0.01, NULL, "cent,cents,ct,centimes,céntimos,centesimi" },
    { FAMILY_MONEY, "USD", 1, "currency/USD", "$,US$,USD,dollar,dollars,dólares,dollari" },
    { FAMILY_MONEY, "USD", 0.01, NULL, "¢,cent,cents" },
    { FAMILY_MONEY, "CAD", 1, NULL, "$,C$,CA$,CAD,dollar,dollars" },
    { FAMILY_MONEY, "AUD", 1, NULL, "$,AU$,NZ$,AUD,NZD,dollar,dollars" },
    { FAMILY_MONEY, "MXN", 1, NULL, "$,MXN,peso,pesos" },
    { FAMILY_MONEY, "BRL", 1, NULL, "R$,BRL,reais" },
    { FAMILY_MONEY, "CHF", 1, "currency/CHF", "CHF,Franken,francs,franchi" },
    { FAMILY_MONEY, "JPY", 1, NULL, "¥,￥,JPY,yen,円" },
    { FAMILY_MONEY, "CNY", 1, NULL, "¥,￥,CNY,RMB,yuan,元" },
    { FAMILY_MONEY, "INR", 1, NULL, "₹,INR,Rs,rupee,rupees" },
    { FAMILY_MONEY, "SEK", 1, NULL, "kr,SEK,kronor,krona" },
    { FAMILY_MONEY, "NOK", 1, NULL, "kr,NOK,kroner,krone" },
    { FAMILY_MONEY, "DKK", 1, NULL, "kr,DKK,kroner,krone" },
    { FAMILY_MONEY, "PLN", 1, NULL, "zł,PLN,złoty,złote,złotych" },
    { FAMILY_MONEY, "CZK", 1, NULL, "Kč,CZK,korun" },
    { FAMILY_MONEY, "RUB", 1, NULL, "₽,RUB,руб,рубль,рубля,рублей" },
    { FAMILY_MONEY, "UAH", 1, NULL, "₴,UAH,грн,гривень" },
    { FAMILY_MONEY, "TRY", 1, NULL, "₺,TL,lira" },
    { FAMILY_MONEY, "KRW", 1, NULL, "₩,KRW,원" },
    { FAMILY_MASS, "g", 1e-9, NULL, "ng,nanogram,nanograms" },
    { FAMILY_MASS, "g", 1e-6, "unit/microgram", "µg,ug,mcg,мкг" },
    { FAMILY_MASS, "g", 1e-3, "unit/milligram", "mg,мг" },
    { FAMILY_MASS, "g", 1, "unit/gram", "g" },
    { FAMILY_MASS, "g", 1e3, "unit/kilogram", "kg,kilo,kilos,кг" },
    { FAMILY_MASS, "oz", 16, NULL, "lb,lbs,pound,pounds" },
    { FAMILY_MASS, "oz", 1, NULL, "oz,ounce,ounces" },
    { FAMILY_MASS, "IU", 1, NULL, "IU,IE,UI,units,Einheiten" },
    { FAMILY_MASS, "mmol", 1, NULL, "mmol" },
    { FAMILY_MASS, "mmol", 1e-3, NULL, "µmol,umol" },
    { FAMILY_VOLUME, "l", 1e-3, "unit/milliliter", "ml,мл" },
    { FAMILY_VOLUME, "l", 1e-2, NULL, "cl" },
    { FAMILY_VOLUME, "l", 1, "unit/liter", "l" },
    { FAMILY_VOLUME, "tsp", 1, "unit/teaspoon", "tsp" },
    { FAMILY_VOLUME, "tsp", 3, "unit/tablespoon", "tbsp" },
    { FAMILY_TIME, "hour", 1.0 / 3600, "unit/second", "sec,secs" },
    { FAMILY_TIME, "hour", 1.0 / 60, "unit/minute", "min,mins" },
    { FAMILY_TIME, "hour", 1, "unit/hour", "h,hr,hrs,Std" },
    { FAMILY_TIME, "hour", 24, "unit/day", "Tagen,Werktage,Werktagen" },
    { FAMILY_TIME, "hour", 7 * 24, "unit/week", "wk,wks" },
    { FAMILY_TIME, "hour", 14 * 24, NULL, "fortnight" },
    { FAMILY_TIME, "month", 1, "unit/month", "Monaten,Monats" },
    { FAMILY_TIME, "month", 12, "unit/year", "yr,yrs,Jahren,Jahres" },
    { FAMILY_OTHER, "m", 1e-3, "unit/millimeter", "mm" },
    { FAMILY_OTHER, "m", 1e-2, "unit/centimeter", "cm" },
    { FAMILY_OTHER, "m", 1, "unit/meter", "m" },
    { FAMILY_OTHER, "m", 1e3, "unit/kilometer", "km,kph" },
    { FAMILY_OTHER, "mile", 1, NULL, "mile,miles,mph,Meilen" },
    { FAMILY_OTHER, "inch", 1, NULL, "inch,inches" },
    { FAMILY_OTHER, "inch", 12, NULL, "ft,foot,feet" },
    { FAMILY_OTHER, "%", 1, "unit/percent", "%,percent,per cent" },
    { FAMILY_OTHER, "°C", 1, NULL, "°C,°,degrees C,degrees Celsius,degrees,Grad,degrés,grados" },
    { FAMILY_OTHER, "°F", 1, NULL, "°F,°,degrees F,degrees Fahrenheit,degrees" },
    { FAMILY_OTHER, "kWh", 1, NULL, "kWh,kilowatt hours" },
    { FAMILY_OTHER, "bar", 1, NULL, "bar" },
    { FAMILY_OTHER, "psi", 1, NULL, "psi" },
    { FAMILY_OTHER, "tablet", 1, NULL,
      "tablet,tablets,pill,pills,capsule,capsules,Tablette,Tabletten,Kapsel,Kapseln,comprimé,"
      "comprimés,comprimido,comprimidos,compressa,compresse" },
    { FAMILY_OTHER, "drop", 1, NULL, "drop,drops,Tropfen,gouttes,gotas,gocce" },
    { FAMILY_OTHER, "puff", 1, NULL, "puff,puffs,Hub,Hübe" },
    { FAMILY_OTHER, "times", 1, NULL, "times,x,dose,doses,mal,fois,veces,volte,vezes,keer" },
};
const size_t unit_count = COUNT(units);
_Static_assert(COUNT(units) <= 64, "each unit has a bit of a uint64_t");

uint64_t units_of_family(enum family family)
{
    uint64_t set = 0;
    for (size_t row = 0; row < COUNT(units); row++)
        if (units[row].family == family)
            set |= (uint64_t)1 << row;
    return set;
}

size_t unit_base(size_t row)
{
    while (row > 0 && strcmp(units[row - 1].base, units[row].base) == 0)
        row--;
    return row;
}
