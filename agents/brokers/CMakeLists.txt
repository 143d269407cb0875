need(libcurl libseccomp jansson)

add_library(broker STATIC address.c confine.c dialer.c http.c target.c)
target_link_libraries(broker PUBLIC ipc llama syscalls PkgConfig::libcurl PkgConfig::libseccomp)

add_library(model_stream STATIC model/stream.c)
target_link_libraries(model_stream PUBLIC base PkgConfig::jansson)

trusted_program(airlock-model-broker
  SOURCES model/complaint.c model/complete.c model/embed.c model/events.c model/fields.c
          model/handback.c model/main.c model/ollama.c model/patience.c model/probe.c
          model/request.c model/server.c model/trial.c
  LIBRARIES broker model_stream json_tokens signed_forms)
trusted_program(airlock-web-broker
  SOURCES web/access.c web/fetch.c web/main.c web/search.c
  LIBRARIES broker search_services PkgConfig::jansson)

if(AIRLOCK_SANITIZE)
  target_sources(airlock-model-broker PRIVATE ${PROJECT_SOURCE_DIR}/tests/no_leak_check.c)
  target_sources(airlock-web-broker PRIVATE ${PROJECT_SOURCE_DIR}/tests/no_leak_check.c)
endif()

unit_test(address broker)
unit_test(broker_confine broker)
unit_test(model_stream model_stream)
