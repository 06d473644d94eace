# Installs the library with its CMake package and pkg-config file, and describes it to CPack.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS textmill textmill_c EXPORT textmillTargets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/textmill TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
if(TARGET textmill_command)
  install(TARGETS textmill_command)
endif()

# A program that links the archive must also link what the archive needs.
if(NOT BUILD_SHARED_LIBS)
  set(linked_modules ${textmill_modules})
  set(linked_sentencepiece_module ${sentencepiece_module})
endif()

if(TARGET textmill_arrow AND NOT fetched_arrow AND NOT BUILD_SHARED_LIBS)
  set(links_system_arrow TRUE)
endif()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/textmill)
configure_file(cmake/textmillConfig.cmake.in package/textmillConfig.cmake @ONLY)
write_basic_package_version_file(package/textmillConfigVersion.cmake
                                 COMPATIBILITY SameMinorVersion)
install(EXPORT textmillTargets NAMESPACE textmill:: DESTINATION ${package_dir})
install(FILES cmake/Dependencies.cmake
              ${PROJECT_BINARY_DIR}/package/textmillConfig.cmake
              ${PROJECT_BINARY_DIR}/package/textmillConfigVersion.cmake
        DESTINATION ${package_dir})

# The archive's needs are in Requires and Libs, so that pkg-config serves it without --static.
list(TRANSFORM linked_modules REPLACE ":.*" "" OUTPUT_VARIABLE pc_requires)
list(JOIN pc_requires " " pc_requires)
if(NOT BUILD_SHARED_LIBS)
  list(TRANSFORM cxx_runtime PREPEND -l OUTPUT_VARIABLE pc_libs)
  list(JOIN pc_libs " " pc_libs)
endif()
# Paths start from the file's own folder, so that an unpacked tarball works anywhere.
set(pc_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_includedir ${pc_dir} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/textmill.pc.in package/textmill.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/textmill.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(TARGET textmill_sentencepiece)
  install(TARGETS textmill_sentencepiece textmill_sentencepiece_c
          EXPORT textmillSentencepieceTargets)
  install(EXPORT textmillSentencepieceTargets NAMESPACE textmill:: DESTINATION ${package_dir})
  string(REGEX REPLACE ":.*" "" pc_requires "${linked_sentencepiece_module}")
  configure_file(cmake/textmill-sentencepiece.pc.in package/textmill-sentencepiece.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/textmill-sentencepiece.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()

if(TARGET textmill_arrow)
  install(TARGETS textmill_arrow textmill_arrow_c EXPORT textmillArrowTargets)
  install(EXPORT textmillArrowTargets NAMESPACE textmill:: DESTINATION ${package_dir})
  set(pc_requires "")
  set(pc_libs "")
  if(links_system_arrow)
    set(pc_requires parquet)
  elseif(fetched_arrow)
    install(DIRECTORY ${fetched_arrow}/licenses/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/arrow)
    foreach(name IN LISTS fetched_arrow_files)
      string(REGEX MATCH "^.*\\.so" link ${name})
      file(CREATE_LINK ${name} ${PROJECT_BINARY_DIR}/package/${link} SYMBOLIC)
      install(FILES ${fetched_arrow}/${name} ${PROJECT_BINARY_DIR}/package/${link}
              DESTINATION ${installed_arrow})
    endforeach()
    set(pc_libs "-L\${libdir}/textmill -Wl,-rpath,\${libdir}/textmill -lparquet -larrow")
    if(TARGET textmill_command)
      file(RELATIVE_PATH from_command ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
      set_target_properties(textmill_command PROPERTIES
                            INSTALL_RPATH $ORIGIN/${from_command}/textmill)
    endif()
  endif()
  configure_file(cmake/textmill-arrow.pc.in package/textmill-arrow.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/textmill-arrow.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_CONTACT "The textmill maintainers")
  set(CPACK_PACKAGE_DESCRIPTION "The textmill command, and the library with its C and C++ headers.")
  set(CPACK_PACKAGE_FILE_NAME
      textmill-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  list(TRANSFORM linked_modules REPLACE ".*:" "" OUTPUT_VARIABLE depends)
  list(APPEND depends libabsl-dev pkg-config)
  list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libsentencepiece-dev)
  include(CPack)
endif()
