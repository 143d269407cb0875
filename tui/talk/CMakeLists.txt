confined_program(airlock-talk
  SOURCES chat.c chat_actions.c chat_airlock.c chat_draw.c chat_files.c chat_list.c
          chat_replace.c chat_sources.c command_output.c commands/approve.c commands/ask.c
          commands/chat.c commands/deny.c commands/draft.c commands/drafts.c commands/export.c
          commands/forget.c commands/list.c commands/move.c commands/retry.c commands/save.c
          commands/search.c commands/show.c export.c figures.c forget.c grounds.c main.c
          markdown.c message_rows.c outbox.c pager.c transcript.c unsent.c
  LIBRARIES kit_screens signed_forms)
