# What an installation has beside the programs and their tables, and the Debian package.
add_executable(make-manual make_manual.c)
target_link_libraries(make-manual PRIVATE base PkgConfig::jansson)

# from_tables(TEMPLATE FOLDER): fills it from the tables of commands and settings, and installs it.
function(from_tables template folder)
  get_filename_component(name ${template} NAME)
  set(output ${PROJECT_BINARY_DIR}/${folder}/${name})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  add_custom_command(OUTPUT ${output} DEPENDS airlock make-manual ${template} VERBATIM
    COMMAND env AIRLOCK_HOME=/nonexistent $<TARGET_FILE:airlock> --help --json
            | $<TARGET_FILE:make-manual> ${CMAKE_CURRENT_SOURCE_DIR}/${template} > ${output})
  add_custom_target(manual-${name} ALL DEPENDS ${output})
  install(FILES ${output} DESTINATION ${folder})
endfunction()

from_tables(man/airlock.1 share/man/man1)
from_tables(man/airlock.conf.5 share/man/man5)
from_tables(completions/airlock share/bash-completion/completions)
from_tables(completions/airlock.fish share/fish/vendor_completions.d)
from_tables(completions/_airlock share/zsh/site-functions)
# Under /usr, Debian's zsh looks only here.
install(FILES ${PROJECT_BINARY_DIR}/share/zsh/site-functions/_airlock
  DESTINATION share/zsh/vendor-completions)

# The unit names the prefix, which is known only when installing. systemd looks in share/ under
# /usr, /usr/local and ~/.local alike.
install(CODE "set(template \"${CMAKE_CURRENT_SOURCE_DIR}/airlock.service.in\")" CODE [[
  get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)
  set(unit "${prefix}/share/systemd/user/airlock.service")
  configure_file("${template}" "$ENV{DESTDIR}${unit}" @ONLY NO_SOURCE_PERMISSIONS)
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${unit}")]])

install(DIRECTORY apparmor DESTINATION share/airlock)
install(DIRECTORY ../docs ../examples DESTINATION share/doc/airlock)
install(FILES ../README.md DESTINATION share/doc/airlock)
install(FILES ../LICENSE DESTINATION share/doc/airlock RENAME copyright)
# The word tables are made from these lists, each of which has a licence of its own.
foreach(list scowl wfrench wngerman wspanish)
  install(FILES /usr/share/doc/${list}/copyright
    DESTINATION share/doc/airlock RENAME copyright-of-${list} OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_SET_DESTDIR ON) # so that the unit names /usr, and not the folder where the package is made
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Airlock project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY ${PROJECT_DESCRIPTION})
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "One assistant reaches the web and sees no files; the other reads your folders
and reaches nothing. Text goes from local to web only when you approve it.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON) # the libraries; these are the programs and data
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "bubblewrap (>= 0.8.0), ca-certificates, fonts-dejavu-core, isync, tzdata")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "abiword, gnumeric, libgomp1, libheif-examples, poppler-data, tesseract-ocr, tesseract-ocr-eng")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA
  ${CMAKE_CURRENT_SOURCE_DIR}/debian/postinst ${CMAKE_CURRENT_SOURCE_DIR}/debian/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
