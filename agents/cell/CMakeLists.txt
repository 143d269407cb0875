need(libseccomp)
add_subdirectory(sharing)

trusted_program(airlock-cell
  SOURCES ahead.c copies.c copies_check.c folders.c launcher.c mounts.c plan.c profile.c programs.c refusals.c
          watch.c ../engine/cell_plan.c
  LIBRARIES ipc llama signed_forms survey)
cell_program(enter SOURCES enter.c)

# Filters are compiled once, here, and not each time a cell starts.
add_executable(make-filter make_filter.c)
target_link_libraries(make-filter PRIVATE PkgConfig::libseccomp)

set(outputs)
file(MAKE_DIRECTORY ${AIRLOCK_SHARE}/profiles ${AIRLOCK_SHARE}/tables)
foreach(name cell fetcher handed server)
  set(filter ${AIRLOCK_SHARE}/profiles/${name}.bpf)
  add_custom_command(OUTPUT ${filter} DEPENDS make-filter COMMAND make-filter ${name} > ${filter})
  list(APPEND outputs ${filter})
endforeach()
file(GLOB profiles CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/agents/profiles/*.profile)
foreach(profile IN LISTS profiles)
  get_filename_component(name ${profile} NAME)
  configure_file(${profile} ${AIRLOCK_SHARE}/profiles/${name} COPYONLY)
endforeach()
add_custom_target(filters ALL DEPENDS ${outputs})
install(FILES ${outputs} ${profiles} DESTINATION share/airlock/profiles)
