# shellcheck shell=bash
# Puts Kitware's wheel of CMake on the PATH, if the system has no CMake that can read the project.
# Usage, in the checkout's root: source cmake/current_cmake.sh
if ! cmake -P <(head -n 1 CMakeLists.txt) 2>/dev/null; then
  [[ -e build/cmake ]] || python3 -m pip install --quiet --root-user-action ignore \
    --target build/cmake 'cmake>=4.4'
  PATH=$PWD/build/cmake/cmake/data/bin:$PATH
fi
