# macOS on Apple silicon, by zig's Clang, which scripts/cross-test.sh sets up in build/macos/zig.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
cmake_path(SET zig NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../build/macos/zig)
set(CMAKE_C_COMPILER ${zig}/cc)
set(CMAKE_CXX_COMPILER ${zig}/c++)
set(CMAKE_AR ${zig}/ar CACHE FILEPATH "")
set(CMAKE_RANLIB ${zig}/ranlib CACHE FILEPATH "")
set(CMAKE_INSTALL_NAME_TOOL true CACHE FILEPATH "")

# Iterators are then classes and not pointers, as with MSVC, which nothing here can try.
set(CMAKE_CXX_FLAGS_INIT
  "-D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY -D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_STRING_VIEW")

# zig has Apple's iconv.h, but not the stub that a program is linked to.
set(TESSOM_iconv_LIBRARY ${CMAKE_CURRENT_LIST_DIR}/libiconv.tbd CACHE FILEPATH "")
include(${CMAKE_CURRENT_LIST_DIR}/cross.cmake)
