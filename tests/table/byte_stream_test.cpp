#include "tessom/table/csv/byte_stream.h"

#include <gtest/gtest.h>
#include <zlib.h>

#include <random>

#include "support/checks.h"

namespace tessom {
namespace {

std::string gzipped(std::string text) {
  std::string packed(2 * text.size() + 100, '\0');
  z_stream stream = {};
  deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
  stream.next_in = reinterpret_cast<Bytef*>(text.data());
  stream.avail_in = static_cast<uInt>(text.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string streamed(std::string_view stored, std::size_t step) {
  File file = File::scratch();
  file.append(std::as_bytes(std::span(stored)));
  ByteStream stream(file);
  std::string all;
  for (std::string piece(step, '\0'); piece.size() == step; all += piece) {
    piece.resize(stream.read(std::as_writable_bytes(std::span(piece))));
  }
  return all;
}

TEST(ByteStream, JoinsTheMembersOfAGzipFile) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    std::string whole;
    std::string packed;
    for (std::size_t members = 1 + random() % 4; members > 0; --members) {
      std::string text(random() % (1U << random() % 18), '\0');
      for (char& c : text) c = static_cast<char>(random());
      whole += text;
      packed += gzipped(text);
    }
    const std::size_t step = 100 + random() % 100'000;
    EXPECT_EQ(streamed(packed + std::string(random() % 3, '\0'), step), whole);
    EXPECT_EQ(streamed("plain" + whole, step), "plain" + whole);
    packed.resize(packed.size() - 1 - random() % 10);
    EXPECT_TRUE(test::fails_with("cut short", [&] { streamed(packed, step); }));
  }
}

}  // namespace
}  // namespace tessom
