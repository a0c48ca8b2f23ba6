#include "tessom/table/csv/text_stream.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstring>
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

// Returns how many bytes it read.
std::size_t unpack(gzFile packed, std::span<char> bytes, const File& file) {
  const int read = gzread(packed, bytes.data(), static_cast<unsigned>(bytes.size()));
  int status = Z_OK;
  gzerror(packed, &status);
  if (status == Z_ERRNO) file.check(-1, "read");
  file.require_unchanged();
  if (status != Z_OK) fail("it is a gzip file that is damaged or cut short");
  return static_cast<std::size_t>(read);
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

// The stretches of eight bytes that are not all ASCII, each with the stretch after it. These are
// valid UTF-8 exactly if the text is, and iconv is slow.
std::string beyond_ascii(std::string_view text) {
  constexpr std::size_t stretch = sizeof(std::uint64_t);
  std::string kept;
  bool keeps_next = false;
  for (; text.size() >= stretch; text.remove_prefix(stretch)) {
    std::uint64_t word = 0;
    std::memcpy(&word, text.data(), stretch);
    const bool is_beyond = (word & 0x8080808080808080U) != 0;
    if (std::exchange(keeps_next, is_beyond) || is_beyond) kept += text.substr(0, stretch);
  }
  return kept += text;
}

std::size_t count_lines(std::string_view text) {
  return summarise(text).line_feeds;
}

// Where the last line that is sure to be whole ends: a \n may yet follow a final \r.
std::size_t end_of_lines(std::string_view text) {
  const std::size_t feed = text.rfind('\n');
  if (feed != std::string_view::npos) return feed + 1;
  const std::size_t last = text.find_last_not_of('\r');
  return last == std::string_view::npos ? 0 : text.rfind('\r', last) + 1;
}

// Python's csv module on Windows writes \r\r\n, which is one line end too.
// Returns how many line feeds it added.
std::size_t use_line_feeds(std::string& text) {
  std::size_t added = 0;
  std::size_t kept = 0;
  std::string_view rest = text;
  const auto keep = [&](std::size_t count) {
    std::memmove(&text[kept], rest.data(), count);
    kept += count;
  };
  for (auto at = rest.find('\r'); at != std::string_view::npos; at = rest.find('\r')) {
    keep(at);
    rest.remove_prefix(at + 1);
    if (rest.starts_with('\n') || rest.starts_with("\r\n")) continue;
    text[kept++] = '\n';
    ++added;
  }
  keep(rest.size());
  text.resize(kept);
  return added;
}

}  // namespace

std::string first_bytes(const File& file, std::size_t count) {
  std::string bytes(count, '\0');
  bytes.resize(unpack(open_packed(file).get(), bytes, file));
  return bytes;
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

bool TextStream::needs_decoding(std::string_view bytes, const ByteSummary& summary) {
  if (encoding_ != "UTF-8" || !undecoded_.empty()) return true;
  if (summary.is_ascii) return false;
  std::string doubtful = beyond_ascii(bytes);
  std::string decoded(doubtful.size(), '\0');
  char* in = doubtful.data();
  char* out = decoded.data();
  std::size_t in_left = doubtful.size();
  std::size_t out_left = decoded.size();
  iconv(decoder_.get(), &in, &in_left, &out, &out_left);
  return decoded != doubtful;
}

std::size_t TextStream::read_into(std::span<char> bytes) {
  if (!left_) return unpack(packed_.get(), bytes, *file_);
  bytes = bytes.first(std::min<std::uint64_t>(bytes.size(), left_->to - left_->from));
  file_->read(left_->from, std::as_writable_bytes(bytes));
  left_->from += bytes.size();
  return bytes.size();
}

void TextStream::read_more(std::size_t bytes) {
  const std::size_t before = pending_.size();
  const auto added = [&] { return std::string_view(pending_).substr(before); };
  pending_.resize(before + bytes);
  const std::size_t read = read_into(std::span(pending_).subspan(before));
  pending_.resize(before + read);
  ended_ = read < bytes;
  ByteSummary summary = summarise(added());
  if (needs_decoding(added(), summary)) {
    std::string raw(added());
    pending_.resize(before);
    decode(raw);
    summary = summarise(added());
  }
  pending_feeds_ += summary.line_feeds;
  has_returns_ |= summary.has_return;
  if (summary.has_zero) {
    fail("line {} has a zero byte, so the file is damaged or is not text",
         line_ + count_lines(std::string_view(pending_).substr(0, pending_.find('\0'))));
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
  line_ += std::exchange(pending_feeds_, 0) + (has_returns_ ? use_line_feeds(lines) : 0);
  if (!lines.empty() && lines.back() != '\n') {
    lines += '\n';
    ++line_;
  }
  return lines;
}

}  // namespace tessom
