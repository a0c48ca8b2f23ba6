// A text file, gzipped or not and in any encoding, as UTF-8 lines that end in \n.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "tessom/core/decoder.h"
#include "tessom/core/error.h"
#include "tessom/core/file.h"
#include "tessom/table/csv/byte_stream.h"

namespace tessom {

inline constexpr std::size_t longest_row = std::size_t{32} << 20U;

class WrongEncoding : public Error {
 public:
  using Error::Error;
};

class TextStream {
 public:
  // With `bytes`, it reads only those of a file that is not gzipped, and the first is on line 1.
  TextStream(const File& file, const std::string& encoding, std::optional<ByteRange> bytes = {});

  bool ends_file() const { return bytes_.ends_file(); }

  // Whole lines that take about `bytes`, and nothing at the end of the file.
  std::string next(std::size_t bytes);

  // The number, from 1, of the line that comes next.
  std::size_t line() const { return line_; }

 private:
  void read_more(std::size_t bytes);
  void decode(std::string bytes);

  ByteStream bytes_;
  std::string encoding_;
  Decoder decoder_;
  std::string undecoded_;  // The start of a character that a read cut in two.
  std::string pending_;
  std::size_t pending_feeds_ = 0;
  bool has_returns_ = false;
  std::size_t line_ = 1;
  bool ended_ = false;
};

}  // namespace tessom
