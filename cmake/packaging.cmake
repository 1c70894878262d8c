include(GNUInstallDirs)

# heed looks for its helpers in its own directory. The server is built only where its libraries are.
foreach(program IN ITEMS heed heed-http heed-server)
  if(TARGET ${program})
    install(TARGETS ${program} COMPONENT programs)
  endif()
endforeach()
# An example is no command for everyone's PATH.
if(TARGET models)
  install(TARGETS models DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/heed COMPONENT examples)
  install(DIRECTORY examples TYPE DOC COMPONENT examples)
endif()

set(manual ${PROJECT_BINARY_DIR}/manual)
set(share ${CMAKE_INSTALL_DATADIR})
install(FILES ${manual}/heed.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT manual)
install(FILES ${manual}/heed.bash DESTINATION ${share}/bash-completion/completions RENAME heed COMPONENT manual)
install(FILES ${manual}/heed.fish DESTINATION ${share}/fish/vendor_completions.d COMPONENT manual)
# Debian's zsh looks in site-functions only under /usr/local. The prefix is known only while installing.
install(CODE "
  set(folder site-functions)
  if(EXISTS /etc/debian_version AND CMAKE_INSTALL_PREFIX MATCHES \"/usr$\")
    set(folder vendor-completions)
  endif()
  file(INSTALL \"${manual}/_heed\" DESTINATION \"\${CMAKE_INSTALL_PREFIX}/${share}/zsh/\${folder}\")"
  COMPONENT manual)
install(DIRECTORY docs/ TYPE DOC COMPONENT manual)

# Code from these is inside the programs, so their notices travel with them.
foreach(package IN ITEMS libboost1.74-dev libc6 libcli11-dev libexpected-dev libfmt-dev libpg-query-dev libre2-dev
                         libsodium-dev libsqlite3-dev libstdc++6 libtomlplusplus-dev nlohmann-json3-dev)
  file(REAL_PATH /usr/share/doc/${package}/copyright notice)
  install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences RENAME ${package} OPTIONAL COMPONENT programs)
endforeach()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME heed-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The heed project" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION
    "heed says what a command would do, lets harmless work run, and holds\nthe rest until a person agrees.")
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS git)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "bubblewrap, ca-certificates")
include(CPack)
