# Each compiler's flags. A fused multiply-add happens only where a kernel asks for one, so that
# compilers agree.
if(MSVC)
  add_compile_options(/utf-8 /permissive- /Zc:preprocessor /bigobj /fp:precise
    /wd4068 /wd5030) # GCC's pragmas and attributes are only hints.
  add_compile_definitions(NOMINMAX _CRT_SECURE_NO_WARNINGS)
  return()
endif()

set(unoptimised -O0)
set(lightly_optimised -Og)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${TESSOM_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict) # GCC 12 raises it falsely on "literal" + std::string.
endif()
add_compile_options(-ffp-contract=off -fno-math-errno -fsigned-char
  $<$<PLATFORM_ID:Linux>:-fno-semantic-interposition>)
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # On Windows, GCC puts AVX vectors on the stack without aligning it (its bug 54412).
  add_compile_options(-Wa,-muse-unaligned-vector-move -Wa,-mbig-obj)
endif()

if(TESSOM_SVE)
  add_compile_options(-msve-vector-bits=256)
  add_compile_definitions(TESSOM_SVE)
endif()

if(TESSOM_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  # Older sanitizers crash at start-up where the kernel places a program at too random an address.
  add_link_options(-fsanitize=address,undefined -no-pie)
endif()
if(TESSOM_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
