# Finds the libraries that textmill links. Its own build and the installed package both use this.

# Each pkg-config module, with the Debian package that has it.
set(textmill_modules
    icu-uc:libicu-dev
    libhwy:libhwy-dev
    libisal:libisal-dev
    libxxhash:libxxhash-dev
    libzstd:libzstd-dev
    re2:libre2-dev
    simdjson:libsimdjson-dev
    zlib:zlib1g-dev)

# Finds `modules`, Abseil and threads. Sets textmill_module_targets, and textmill_missing to the
# packages that are absent.
macro(textmill_find_libraries modules)
  set(textmill_missing "")
  set(textmill_module_targets "")
  find_package(Threads REQUIRED)
  find_package(absl CONFIG QUIET)
  if(NOT absl_FOUND)
    list(APPEND textmill_missing libabsl-dev)
  endif()
  find_package(PkgConfig QUIET)
  foreach(textmill_entry IN ITEMS ${modules})
    string(REGEX MATCH "^[^:]+" textmill_module ${textmill_entry})
    string(REGEX MATCH "[^:]+$" textmill_package ${textmill_entry})
    if(NOT PKG_CONFIG_FOUND)
      list(APPEND textmill_missing pkg-config)
      break()
    endif()
    pkg_check_modules(textmill_${textmill_module} QUIET IMPORTED_TARGET ${textmill_module})
    if(textmill_${textmill_module}_FOUND)
      list(APPEND textmill_module_targets PkgConfig::textmill_${textmill_module})
    else()
      list(APPEND textmill_missing ${textmill_package})
    endif()
  endforeach()
endmacro()

# Adds the folder of a header-only library to `target`, or its package to textmill_missing.
function(textmill_use_header target header package)
  string(MAKE_C_IDENTIFIER textmill_${header} folder)
  find_path(${folder} ${header})
  mark_as_advanced(${folder})
  if(${folder})
    target_include_directories(${target} SYSTEM PRIVATE ${${folder}})
  else()
    set(textmill_missing ${textmill_missing} ${package} PARENT_SCOPE)
  endif()
endfunction()

function(textmill_describe_missing out)
  list(JOIN textmill_missing " " packages)
  set(${out} "textmill needs libraries that were not found. On Debian or Ubuntu:
  apt-get install ${packages}" PARENT_SCOPE)
endfunction()

function(textmill_stop_if_missing)
  if(textmill_missing)
    textmill_describe_missing(text)
    message(FATAL_ERROR "${text}")
  endif()
endfunction()
