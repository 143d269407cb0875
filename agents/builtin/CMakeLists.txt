need(libcurl libsodium)
trusted_program(airlock-download SOURCES main.c transfer.c
  LIBRARIES codec PkgConfig::libcurl PkgConfig::libsodium)

configure_file(downloads.ini ${AIRLOCK_SHARE}/downloads.ini COPYONLY)
install(FILES downloads.ini DESTINATION share/airlock)
