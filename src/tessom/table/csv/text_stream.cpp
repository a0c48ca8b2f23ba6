#include "tessom/table/csv/text_stream.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <new>
#include <utility>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"

namespace tessom {
namespace {

// zlib passes a file that is not gzipped through as it is.
std::unique_ptr<gzFile_s, decltype(&gzclose)> open_packed(const File& file) {
  file.check(lseek(file.descriptor(), 0, SEEK_SET), "read");
  const int descriptor = dup(file.descriptor());
  file.check(descriptor, "read");
  gzFile packed = gzdopen(descriptor, "rb");
  if (!packed) throw std::bad_alloc();
  return {packed, gzclose};
}

std::string unpack(gzFile packed, std::size_t count, const File& file) {
  std::string bytes(count, '\0');
  const int read = gzread(packed, bytes.data(), static_cast<unsigned>(count));
  int status = Z_OK;
  gzerror(packed, &status);
  if (status == Z_ERRNO) file.check(-1, "read");
  file.require_unchanged();
  if (status != Z_OK) fail("it is a gzip file that is damaged or cut short");
  bytes.resize(static_cast<std::size_t>(read));
  return bytes;
}

iconv_t open_decoder(const std::string& encoding) {
  iconv_t decoder = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(decoder) == -1) {
    fail(
        "⟦encoding⟧ cannot be {}; try utf-8, utf-16 or windows-1252, or any other that iconv knows",
        quote(encoding));
  }
  return decoder;
}

bool is_ascii(std::string_view bytes) {
  unsigned char seen = 0;
  for (const char byte : bytes) seen |= static_cast<unsigned char>(byte);
  return seen < 0x80;
}

std::size_t count_lines(std::string_view text) {
  std::size_t count = 0;
  for (auto at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1)) ++count;
  return count;
}

// Where the last line that is sure to be whole ends: a \n may yet follow a final \r.
std::size_t end_of_lines(std::string_view text) {
  const std::size_t feed = text.rfind('\n');
  if (feed != std::string_view::npos) return feed + 1;
  const std::size_t last = text.find_last_not_of('\r');
  return last == std::string_view::npos ? 0 : text.rfind('\r', last) + 1;
}

// Python's csv module on Windows writes \r\r\n, which is one line end too.
std::string with_line_feeds(std::string text) {
  if (text.find('\r') == std::string::npos) return text;
  std::string result;
  result.reserve(text.size());
  std::string_view rest = text;
  for (auto at = rest.find('\r'); at != std::string_view::npos; at = rest.find('\r')) {
    result += rest.substr(0, at);
    rest.remove_prefix(at + 1);
    if (!rest.starts_with('\n') && !rest.starts_with("\r\n")) result += '\n';
  }
  return result += rest;
}

}  // namespace

std::string first_bytes(const File& file, std::size_t count) {
  return unpack(open_packed(file).get(), count, file);
}

TextStream::TextStream(const File& file, const std::string& encoding,
                       std::optional<ByteRange> bytes)
    : file_(&file),
      encoding_(encoding),
      left_(bytes),
      packed_(open_packed(file)),
      decoder_(open_decoder(encoding), iconv_close) {}

void TextStream::decode(std::string& bytes) {
  bytes.insert(0, undecoded_);
  std::string text(4 * bytes.size() + 16, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv(decoder_.get(), &in, &in_left, &out, &out_left);
  const bool is_cut = errno == EINVAL && !ended_;
  // Some decoders hold a letter back, in case an accent follows.
  if (ended_) iconv(decoder_.get(), nullptr, nullptr, &out, &out_left);
  pending_.append(text.data(), out);
  undecoded_.assign(in, in_left);
  if (in_left > 0 && !is_cut) {
    throw WrongEncoding(fmt::format("line {} is not text in {}; name the file's ⟦encoding⟧",
                                    line_ + count_lines(pending_), encoding_));
  }
}

void TextStream::read_more(std::size_t bytes) {
  std::string read =
      left_
          ? file_->read_up_to(left_->from, std::min<std::uint64_t>(bytes, left_->to - left_->from))
          : unpack(packed_.get(), bytes, *file_);
  if (left_) left_->from += read.size();
  ended_ = read.size() < bytes;
  const std::size_t before = pending_.size();
  if (encoding_ == "UTF-8" && undecoded_.empty() && is_ascii(read)) {
    pending_ += read;
  } else {
    decode(read);
  }
  if (const std::size_t zero = pending_.find('\0', before); zero != std::string::npos) {
    fail("line {} has a zero byte, so the file is damaged or is not text",
         line_ + count_lines(std::string_view(pending_).substr(0, zero)));
  }
}

std::string TextStream::next(std::size_t bytes) {
  std::size_t end = 0;
  while (!ended_ && end == 0) {
    if (pending_.size() > longest_row) {
      fail("line {} is longer than the limit for a field or a row, {} MiB", line_,
           longest_row >> 20U);
    }
    read_more(std::max(bytes, std::min(pending_.size(), longest_row / 16)));
    end = end_of_lines(pending_);
  }
  std::string lines = std::exchange(pending_, ended_ ? "" : pending_.substr(end));
  if (!ended_) lines.resize(end);
  if (line_ == 1 && lines.starts_with("\uFEFF")) lines.erase(0, 3);
  if (ended_ && lines.ends_with('\x1A')) lines.pop_back();  // DOS's end of file.
  lines = with_line_feeds(std::move(lines));
  if (!lines.empty() && lines.back() != '\n') lines += '\n';
  line_ += count_lines(lines);
  return lines;
}

}  // namespace tessom
