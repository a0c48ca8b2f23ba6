#include "tessom/table/text_spill_file.h"

#include <sys/mman.h>

#include <algorithm>
#include <utility>

namespace tessom {
namespace {

constexpr std::size_t spill_region = std::size_t{2} << 20U;
constexpr std::size_t most_recent_regions = 4;

}  // namespace

TextSpillFile::~TextSpillFile() {
  for (const std::span<char> mapping : mappings_) munmap(mapping.data(), mapping.size());
}

std::size_t TextSpillFile::add(std::span<const std::byte> bytes) {
  file_.append(bytes);
  return std::exchange(size_, size_ + bytes.size());
}

std::string_view TextSpillFile::at(std::size_t offset, std::size_t length) {
  if (length == 0) return {};
  const std::lock_guard lock(mutex_);
  if (mappings_.empty() || mappings_.back().size() < offset + length) {
    void* const start = mmap(nullptr, size_, PROT_READ, MAP_SHARED, file_.descriptor(), 0);
    file_.check(start == MAP_FAILED ? -1 : 0, "read");  // NOLINT(performance-no-int-to-ptr)
    mappings_.emplace_back(static_cast<char*>(start), size_);
  }
  keep_only_recent(offset);
  return {&mappings_.back()[offset], length};
}

// A page that is given back is fetched again if a view of it is read later.
void TextSpillFile::keep_only_recent(std::size_t offset) {
  const std::size_t region = offset - offset % spill_region;
  if (std::ranges::count(recent_, region) > 0) return;
  recent_.push_back(region);
  if (recent_.size() <= most_recent_regions) return;
  const std::span<char> oldest = mappings_.back().subspan(recent_.front());
  madvise(oldest.data(), std::min(oldest.size(), spill_region), MADV_DONTNEED);
  recent_.pop_front();
}

}  // namespace tessom
