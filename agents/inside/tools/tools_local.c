/* The local side's tools, as the model is told of them. */
#include "agents/inside/compute/compute_tools.h"
#include "agents/inside/recall/recall.h"
#include "agents/inside/recall/suggestions.h"
#include "agents/inside/tools/file_tools.h"

const struct tool local_tools[] = {
    { "list_files", "List the household's files: all of them, or those in the folder `path`.",
      TAKES(A_STRING("path") AND_NUMBER("page"), ""), files_list },
    { "search_files", "Find the household's files that hold some words. Gives paths and excerpts.",
      TAKES(A_STRING("query") AND_NUMBER("page"), "\"query\""), files_search },
    { "read_file", "Read any file as text: also PDF, Word, spreadsheets, mail, calendars, scans.",
      TAKES(A_STRING("path") AND_NUMBER("page") AND_NUMBER("from_line") AND_NUMBER("to_line"),
            "\"path\""),
      files_read },
    { "sum_rows", "Add up rows of statements and spreadsheets by payee `words`. Dates: YYYY-MM-DD.",
      SUM_ROWS_TAKES, compute_sum_rows },
    { "list_period", "List calendar events or mail between two dates.", LIST_PERIOD_TAKES,
      compute_list_period },
    { "search_memory", "Search earlier chats, the person's notes, and web pages brought here.",
      TAKES(A_STRING("query"), "\"query\""), recall_search },
    { "propose_note",
      "Offer to remember, in every chat, a lasting fact that the person just stated.",
      TAKES(A_STRING("text"), "\"text\""), suggest_note },
    { "suggest_web_question",
      "Only if the answer needs the web: suggest a general question, with no private detail.",
      TAKES(A_STRING("question"), "\"question\""), suggest_web_question },
    { "run_command", "Run a shell command, for example to calculate. It has no internet.",
      TAKES(A_STRING("command"), "\"command\""), files_run },
    { "write_file", "Save a new text file, such as a letter, in the scratch folder.",
      TAKES(A_STRING("path") "," A_STRING("text"), "\"path\",\"text\""), files_write },
    { 0 },
};
