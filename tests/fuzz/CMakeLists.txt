# libFuzzer needs clang, so test_fuzz.py makes these in a build folder of their own. They are
# declared in every test build, so that the linter knows how they are compiled.
function(fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  list(TRANSFORM arg_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}_fuzz.c ${arg_SOURCES})
  target_link_libraries(fuzz_${name} PRIVATE ${arg_LIBRARIES} base -fsanitize=fuzzer)
  target_compile_definitions(fuzz_${name} PRIVATE TABLES="${AIRLOCK_SHARE}/tables")
endfunction()

fuzzer(check LIBRARIES check)
fuzzer(codec LIBRARIES json_tokens)
fuzzer(normalizer LIBRARIES normalize release)
fuzzer(brief SOURCES airlock/inside/worker/picks.c airlock/inside/worker/offers.c
  LIBRARIES spelling release scan PkgConfig::jansson PkgConfig::icu-uc)
fuzzer(stream LIBRARIES model_stream)
fuzzer(terminal LIBRARIES kit_text)
fuzzer(wrapping LIBRARIES answer_rows)
fuzzer(markdown LIBRARIES answer_rows)
fuzzer(match SOURCES tui/admin/audit/match.c LIBRARIES PkgConfig::libsodium)
add_dependencies(fuzz_normalizer word_costs)
add_dependencies(fuzz_brief word_costs)

file(GLOB importer RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/agents/inside/importer/*.c)
get_target_property(importer_libraries importer LINK_LIBRARIES)
fuzzer(import SOURCES ${importer} LIBRARIES ${importer_libraries})
target_compile_definitions(fuzz_import PRIVATE main=importer_main)
target_compile_options(fuzz_import PRIVATE -Wno-missing-prototypes) # main() has none
