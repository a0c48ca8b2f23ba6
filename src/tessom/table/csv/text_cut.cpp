#include "tessom/table/csv/text_cut.h"

#include <algorithm>

#include "tessom/table/csv/footer.h"
#include "tessom/table/csv/text_stream.h"

namespace tessom {
namespace {

// Up to and with the next line feed.
std::string line_from(const File& file, std::uint64_t offset) {
  for (std::size_t count = 1024;; count *= 4) {
    std::string bytes = file.read_up_to(offset, count);
    if (const std::size_t end = bytes.find('\n'); end != std::string::npos) {
      return bytes.erase(end + 1);
    }
    if (bytes.size() < count || count > longest_row) return bytes;
  }
}

// A line inside a quoted field seldom passes. If one does, the reader before it finds a quote that
// is never closed, so no row is ever misread.
bool is_whole_row(std::string line, const Layout& layout) {
  if (std::ranges::count(line, '"') % 2 != 0) return false;
  std::erase(line, '\r');
  RecordReader reader({line}, layout.delimiter);
  const Record* const record = reader.next();
  return record != nullptr && record->fields.size() == layout.usual_fields &&
         !may_be_footer(*record, layout);
}

bool can_be_cut(const File& file, const Layout& layout) {
  const std::string start = file.read_up_to(0, 4096);
  const bool has_wide_characters = start.find('\0') != std::string::npos;
  return layout.is_delimited() && !start.starts_with("\x1F\x8B") && !has_wide_characters;
}

std::uint64_t next_row_start(const File& file, const Layout& layout, std::uint64_t offset) {
  const std::uint64_t size = file.size();
  if (offset == 0) return 0;
  if (offset >= size || !can_be_cut(file, layout)) return size;
  std::uint64_t head = 0;
  for (std::size_t line = 0; line < layout.first_line && head < size; ++line) {
    head += line_from(file, head).size();
  }
  offset = std::max(offset, head) - 1;
  offset += line_from(file, offset).size();
  while (offset < size) {
    const std::string line = line_from(file, offset);
    if (!line.ends_with('\n')) return size;
    if (is_whole_row(line, layout)) break;
    offset += line.size();
  }
  return offset;
}

}  // namespace

ByteRange whole_rows(const File& file, const Layout& layout, ByteRange bytes) {
  return {next_row_start(file, layout, bytes.from), next_row_start(file, layout, bytes.to)};
}

}  // namespace tessom
