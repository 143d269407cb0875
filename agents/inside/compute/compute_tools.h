/* The typed query as two tools, for models that can call them. */
#ifndef AGENTS_COMPUTE_TOOLS_H
#define AGENTS_COMPUTE_TOOLS_H

#include "agents/inside/tools/tool.h"

#define ONE_OF(name, choices) "\"" name "\":{\"type\":\"string\",\"enum\":[" choices "]}"
#define WORDS_AND_DATES A_STRING("words") "," A_STRING("from") "," A_STRING("to")

#define SUM_ROWS_TAKES                                                                             \
    TAKES(ONE_OF("want",                                                                           \
                 "\"sum\",\"count\",\"average\",\"smallest\",\"largest\",\"latest\","              \
                 "\"by_month\",\"by_payee\",\"income\"") "," WORDS_AND_DATES AND_NUMBER("over")    \
              AND_NUMBER("under"),                                                                 \
          "")
#define LIST_PERIOD_TAKES TAKES(ONE_OF("of", "\"calendar\",\"mail\"") "," WORDS_AND_DATES, "\"of\"")

void compute_sum_rows(struct tool_call *call);
void compute_list_period(struct tool_call *call);

#endif
