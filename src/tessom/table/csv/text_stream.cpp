#include "tessom/table/csv/text_stream.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/search/byte_scan.h"

namespace tessom {
namespace {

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

TextStream::TextStream(const File& file, const std::string& encoding,
                       std::optional<ByteRange> bytes)
    : bytes_(file, bytes), encoding_(encoding), decoder_(encoding) {}

void TextStream::decode(std::string bytes) {
  bytes.insert(0, undecoded_);
  std::string_view left = bytes;
  if (!decoder_.decode(left, pending_, ended_)) {
    throw WrongEncoding(fmt::format("line {} is not text in {}; name the file's ⟦encoding⟧",
                                    line_ + count_lines(pending_), encoding_));
  }
  undecoded_ = left;
}

void TextStream::read_more(std::size_t bytes) {
  const std::size_t before = pending_.size();
  const auto added = [&] { return std::string_view(pending_).substr(before); };
  pending_.resize(before + bytes);
  const std::size_t read = bytes_.read(std::as_writable_bytes(std::span(pending_).subspan(before)));
  pending_.resize(before + read);
  ended_ = read < bytes;
  ByteSummary summary = summarise(added());
  if (encoding_ != "UTF-8" || !undecoded_.empty() || !(summary.is_ascii || is_utf8(added()))) {
    std::string raw(added());
    pending_.resize(before);
    decode(std::move(raw));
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
