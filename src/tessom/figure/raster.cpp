#include "tessom/figure/raster.h"

#include <zlib.h>

#include <new>
#include <string_view>

namespace tessom {
namespace {

std::string big_endian(std::size_t value) {
  return {static_cast<char>(value >> 24U), static_cast<char>(value >> 16U),
          static_cast<char>(value >> 8U), static_cast<char>(value)};
}

std::string png_chunk(const std::string& type, const std::string& data) {
  const std::string body = type + data;
  return big_endian(data.size()) + body +
         big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

// Each row is kept as its difference from the one above, which in bands of colour is mostly 0.
std::string packed_pixels(const Matrix<std::uint8_t>& pixels) {
  constexpr std::uint8_t filter_up = 2;
  Matrix<std::uint8_t> rows(pixels.rows(), pixels.columns() + 1, filter_up);
  for (std::size_t y = 0; y < pixels.rows(); ++y) {
    for (std::size_t x = 0; x < pixels.columns(); ++x) {
      rows(y, x + 1) = static_cast<std::uint8_t>(pixels(y, x) - (y > 0 ? pixels(y - 1, x) : 0));
    }
  }
  uLongf size = compressBound(rows.values().size());
  std::string packed(size, '\0');
  if (compress(reinterpret_cast<Bytef*>(packed.data()), &size, rows.values().data(),
               rows.values().size()) != Z_OK) {
    throw std::bad_alloc();
  }
  return packed.substr(0, size);
}

std::string in_base64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    unsigned bits = 0;
    for (std::size_t i = at; i < at + 3; ++i) {
      bits = bits << 8U | (i < bytes.size() ? static_cast<unsigned char>(bytes[i]) : 0U);
    }
    for (std::size_t i = 0; i < 4; ++i) {
      text += at + i <= bytes.size() ? digits[bits >> (18 - 6 * i) & 63U] : '=';
    }
  }
  return text;
}

}  // namespace

std::string data_uri_of(const Raster& raster) {
  std::string palette;
  for (const std::string& colour : raster.palette) {
    palette += big_endian(std::stoul(colour.substr(1), nullptr, 16)).substr(1);
  }
  const std::string depth_and_kind = {8, palette.empty() ? '\0' : '\3', 0, 0, 0};
  const std::string size = big_endian(raster.pixels.columns()) + big_endian(raster.pixels.rows());
  return "data:image/png;base64," +
         in_base64("\x89PNG\r\n\x1A\n" + png_chunk("IHDR", size + depth_and_kind) +
                   (palette.empty() ? "" : png_chunk("PLTE", palette)) +
                   png_chunk("IDAT", packed_pixels(raster.pixels)) + png_chunk("IEND", ""));
}

}  // namespace tessom
