need(sqlite3 jansson libzmq)

# The migrations are compiled in, in the order of their numbers.
file(GLOB migrations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/schemas/migrations/*.sql)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${migrations})
set(initializers "")
foreach(migration IN LISTS migrations)
  file(READ ${migration} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND initializers "(const char[]){ ${bytes} 0 },\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/migrations.inc CONTENT "${initializers}")

trusted_program(airlock-router
  SOURCES approvals.c audit.c conversations.c draft_authors.c draft_history.c draft_making.c
          draft_prices.c draft_requests.c drafts.c fetches.c first_release.c forgetting.c
          importing.c interlock.c jobs.c
          links.c main.c messages.c notes.c policy.c recall.c replacing.c replies.c reports.c
          schedule.c settings_log.c stages.c store.c supervisor_channel.c tasks.c topics.c
          transport.c turns.c typed_text.c watch_list.c watches.c
  LIBRARIES ipc release signed_forms syscalls
            PkgConfig::libzmq PkgConfig::sqlite3 PkgConfig::jansson)

trusted_program(airlock-supervisor
  SOURCES supervisor/background.c supervisor/children.c supervisor/eraser.c supervisor/far_links.c
          supervisor/freezer.c supervisor/intake_clock.c
          supervisor/main.c supervisor/pauses.c supervisor/router_channel.c supervisor/spares.c
          supervisor/wardens.c
  LIBRARIES ipc model_servers signed_forms)
