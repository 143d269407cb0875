need(jansson)

# Each file in commands/ defines NAME_command, and the table of commands is made from their names.
file(GLOB commands CONFIGURE_DEPENDS commands/*.c)
list(TRANSFORM commands REPLACE ".*/(.*)\\.c$" "COMMAND(\\1)\n" OUTPUT_VARIABLE rows)
string(JOIN "" rows ${rows})
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/commands.inc CONTENT "${rows}")

file(GLOB shared CONFIGURE_DEPENDS *.c)
program(airlock bin SOURCES ${shared} ${commands} LIBRARIES link PkgConfig::jansson)

# A folder with a CMakeLists.txt adds its sources and libraries to the program.
file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part IN LISTS parts)
  get_filename_component(folder ${part} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
