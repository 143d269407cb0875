need(md4c)

# An answer laid out as rows. It draws nothing, so that it can be tested and fuzzed alone.
add_library(answer_rows STATIC
  document_rows.c figures.c inert_rows.c markdown.c markdown_source.c table.c)
target_link_libraries(answer_rows PUBLIC kit_screens PkgConfig::md4c)
unit_test(markdown answer_rows)

confined_program(airlock-talk
  SOURCES chat.c chat_actions.c chat_airlock.c chat_ask_web.c chat_draw.c chat_files.c
          chat_links.c chat_list.c chat_notes.c chat_replace.c chat_sources.c command_output.c
          commands/approve.c commands/ask.c commands/chat.c commands/deny.c commands/draft.c
          commands/drafts.c commands/export.c commands/forget.c commands/link.c commands/list.c
          commands/move.c commands/notes.c commands/retry.c commands/save.c commands/search.c
          commands/show.c draft_output.c export.c forget.c forgotten.c grounds.c main.c
          message_rows.c outbox.c pager.c request_box.c stored_notes.c transcript.c unsent.c
          chat_today.c chat_watches.c commands/today.c commands/watch.c glance.c stored_watches.c
          today.c
          chat_attach.c documents/addresses.c documents/blocks.c documents/cleaning.c
          documents/letter.c documents/parts.c documents/preview.c documents/proposal.c
          documents/recipients.c documents/request.c documents/settling.c documents/times.c
          chat_picker.c documents/block_rows.c link_doubts.c senders.c
  LIBRARIES answer_rows kit_screens signed_forms)
