# Makes src/NAME a library apart that links `libraries`: textmill::NAME, textmill::NAME_c for
# projects in C alone, and textmill_NAME_internal for our own programs.
function(textmill_add_companion name libraries)
  set(target textmill_${name})
  file(GLOB sources CONFIGURE_DEPENDS src/${name}/*.cc)
  add_library(${target} ${sources})
  add_library(textmill::${name} ALIAS ${target})
  textmill_set_up_library(${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PUBLIC textmill PRIVATE ${private_libraries} ${libraries})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  if(NOT PROJECT_IS_TOP_LEVEL AND NOT TEXTMILL_INSTALL)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()

  add_library(${target}_c INTERFACE)
  add_library(textmill::${name}_c ALIAS ${target}_c)
  set_target_properties(${target}_c PROPERTIES EXPORT_NAME ${name}_c)
  target_link_libraries(${target}_c INTERFACE $<LINK_ONLY:${target}> textmill_c)

  add_library(${target}_internal INTERFACE)
  if(BUILD_SHARED_LIBS)
    # It takes a hidden copy of what the shared textmill does not export.
    target_link_libraries(${target} PRIVATE textmill_archive)
    target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN)

    add_library(${target}_archive STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:${target}>)
    target_link_libraries(${target}_archive PUBLIC textmill_internal ${libraries})
    target_link_libraries(${target}_internal INTERFACE ${target}_archive)
  else()
    target_link_libraries(${target}_internal INTERFACE ${target} textmill_internal ${libraries})
  endif()
endfunction()
