/* Declares the functions of win_iconv.c, which comes with no header. */
#pragma once

#include <cstddef>

extern "C" {
using iconv_t = void*;
iconv_t iconv_open(const char* to, const char* from);
std::size_t iconv(iconv_t converter, char** in, std::size_t* left, char** out, std::size_t* room);
int iconv_close(iconv_t converter);
}
