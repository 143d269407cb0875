/* Units of measure, whose case is part of their meaning. */
#ifndef AIRLOCK_NORMALIZE_UNITS_H
#define AIRLOCK_NORMALIZE_UNITS_H

#include "base/buf.h"

/* The common ones, each in its own case. */
#define UNITS                                                                                      \
    "mcg|mg|kg|ng|pg|g|mL|dL|cL|L|mmol|mol|mEq|IU|mIU|mmHg|kcal|kJ|mm|cm|km|nm|m|ft|yd|oz|lb|tsp|" \
    "tbsp|mph|mpg|rpm|bpm|ppm|psi|kPa|MPa|mPa|kWh|MWh|mWh|Wh|kW|MW|mW|W|kV|mV|MV|V|mAh|Ah|mA|"     \
    "GHz|MHz|mHz|kHz|Hz|dB|BTU|TB|GB|Gb|MB|Mb|kB|Kb|Mbps|MBps|Gbps|GBps|ms|"                       \
    "kΩ|MΩ|mΩ|Ω|μm|μF|μL|μmol"

/* A pattern for the words that show the number before them to be an amount. */
#define MEASURES                                                                                   \
    "(?:" UNITS "|(?:mile|meter|pound|ounce|gram|liter|gallon|cup|second|minute|"                  \
    "hour|day|night|week|month|year|tablet|dose|dollar|euro)s?|"                                   \
    "inch|inches|feet|foot|percent|USD)\\b"

/* Whether `word` is the symbol of a unit just as it is written, such as t, T, mm, mM or Nm. */
bool is_unit_symbol(struct slice word);

/* The one of UNITS that `word` spells in any case. Empty if there is none, or if it could be either
 * of two, as "mw" could. */
struct slice unit_spelled_by(struct slice word);

#endif
