add_library(kit_text STATIC as_json.c escape.c index_words.c inert.c phrases.c picture.c picture_row.c)
target_link_libraries(kit_text PUBLIC codec PkgConfig::jansson)

add_library(kit_commands STATIC client.c command.c command_table.c monitor.c program.c quoted.c)
target_link_libraries(kit_commands PUBLIC ipc kit_text)

add_library(kit_screens STATIC
  consent.c dialog.c draw.c editor.c errand.c help.c keyboard.c keys.c path_dialog.c terminal.c text.c view.c
  waiting.c)
target_link_libraries(kit_screens PUBLIC kit_commands PkgConfig::ncursesw)
unit_test(editor kit_screens)

add_library(kit_keys STATIC passphrase.c person_keys.c signing_key.c)
target_link_libraries(kit_keys PUBLIC signed_forms)

# For the monitor and admin: these start cells and the service.
add_library(kit_host STATIC file_list.c input.c service.c synced.c)
target_link_libraries(kit_host PUBLIC ipc)
unit_test(synced kit_host)
