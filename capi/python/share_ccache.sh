# shellcheck shell=bash
# Makes pip compile the library as the dev preset does, so that ccache has its objects: with the
# same compiler and flags, in a folder one level below the sources.
# Usage: source share_ccache.sh FOLDER_THAT_HOLDS_THE_SOURCES
export CC=cc CXX=c++ CCACHE_BASEDIR=$1 SKBUILD_BUILD_DIR=build-python
export CMAKE_ARGS="-DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_COMPILE_WARNING_AS_ERROR=ON"
