need(libprotobuf-c libsodium jansson)
find_program(PROTOC_C protoc-c REQUIRED)
pkg_get_variable(protobuf_includes libprotobuf-c includedir)

file(GLOB protos CONFIGURE_DEPENDS *.proto)
set(generated)
foreach(proto IN LISTS protos)
  get_filename_component(name ${proto} NAME_WE)
  list(APPEND generated ${PROJECT_BINARY_DIR}/generated/schemas/${name}.pb-c.c)
endforeach()
list(TRANSFORM generated REPLACE "\\.c$" ".h" OUTPUT_VARIABLE headers)
add_custom_command(OUTPUT ${generated} ${headers} DEPENDS ${protos} VERBATIM
  COMMAND ${PROTOC_C} -I${PROJECT_SOURCE_DIR} -I${protobuf_includes}
          --c_out=${PROJECT_BINARY_DIR}/generated ${protos}
  COMMAND ${CMAKE_COMMAND} -E touch ${generated} ${headers})
# The options file has nothing in it for C, but the generated headers include it.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/protobuf-c/protobuf-c.pb-c.h CONTENT "")
set_source_files_properties(${generated} PROPERTIES COMPILE_OPTIONS -w)
install(FILES ${protos} DESTINATION share/airlock/schemas)

add_library(codec STATIC ${generated} codec.c grounds.c launch.c record_kinds.c)
target_link_libraries(codec PUBLIC base PkgConfig::libprotobuf-c)

add_library(search_services STATIC search_services.c)
target_link_libraries(search_services PUBLIC codec)

add_library(json_tokens STATIC json_tokens.c)
target_link_libraries(json_tokens PUBLIC codec PkgConfig::jansson)

add_library(signed_forms STATIC approval.c audit_chain.c keys.c standing_approval.c)
target_link_libraries(signed_forms PUBLIC codec PkgConfig::libsodium)

add_library(never_send_list STATIC never_send_list.c)
target_link_libraries(never_send_list PUBLIC base PkgConfig::libsodium)

unit_test(codec json_tokens)
