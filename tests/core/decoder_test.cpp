#include "tessom/core/decoder.h"

#include <gtest/gtest.h>

namespace tessom {
namespace {

using namespace std::string_view_literals;

TEST(Decoder, BytesMayBeCutAnywhere) {
  const std::string_view bytes = "\xFF\xFE\xE9\0a\0\x3D\xD8\x27\xDC"sv;
  for (std::size_t cut = 0; cut <= bytes.size(); ++cut) {
    Decoder decoder("UTF-16");
    std::string text;
    std::string_view left = bytes.substr(0, cut);
    EXPECT_TRUE(decoder.decode(left, text, false));
    left = bytes.substr(cut - left.size());
    EXPECT_TRUE(decoder.decode(left, text, true));
    EXPECT_EQ(text, "éa🐧") << cut;
  }
}

TEST(Decoder, StopsAtAByteThatWindows1252Lacks) {
  std::string_view bytes = "\x80\xE9\x81z";
  std::string text;
  EXPECT_FALSE(Decoder("Windows-1252").decode(bytes, text, false));
  EXPECT_EQ(text, "€é");
  EXPECT_EQ(bytes, "\x81z");
}

TEST(Decoder, KnowsWhatIsNotUtf8) {
  EXPECT_TRUE(is_utf8("plain ASCII, and then: Curaçao, 数据, 🐧"));
  EXPECT_TRUE(is_utf8(""));
  for (const char* bytes : {"Cura\xE7\x61o", "cut \xC3", "\x80", "\xC0\xAF", "\xED\xA0\x80"}) {
    EXPECT_FALSE(is_utf8(bytes)) << bytes;
  }
}

}  // namespace
}  // namespace tessom
