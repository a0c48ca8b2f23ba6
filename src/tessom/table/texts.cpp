#include "tessom/table/texts.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <deque>
#include <mutex>
#include <span>
#include <utility>

#include "tessom/core/file.h"
#include "tessom/core/os/file.h"

namespace tessom {

// A scratch file for text that memory has no room for.
class TextSpillFile {
 public:
  ~TextSpillFile() {
    for (const std::span<const char> mapping : mappings_) os::unmap(mapping);
  }

  // Returns where the bytes start.
  std::size_t add(std::span<const std::byte> bytes) {
    file_.append(bytes);
    return std::exchange(size_, size_ + bytes.size());
  }

  // The view lasts as long as the spill file, but only the last few places read stay in memory.
  // Threads may call it at once.
  std::string_view at(std::size_t offset, std::size_t length) {
    if (length == 0) return {};
    const std::lock_guard lock(mutex_);
    if (mappings_.empty() || mappings_.back().size() < offset + length) {
      const std::span<const char> mapping = os::map(file_.descriptor(), size_);
      file_.check(!mapping.empty(), "read");
      mappings_.push_back(mapping);
    }
    keep_only_recent(offset);
    return {&mappings_.back()[offset], length};
  }

 private:
  void keep_only_recent(std::size_t offset) {
    constexpr std::size_t spill_region = std::size_t{2} << 20U;
    constexpr std::size_t most_recent_regions = 4;
    const std::size_t region = offset - offset % spill_region;
    if (std::ranges::count(recent_, region) > 0) return;
    recent_.push_back(region);
    if (recent_.size() <= most_recent_regions) return;
    const std::span<const char> oldest = mappings_.back().subspan(recent_.front());
    os::release(oldest.first(std::min(oldest.size(), spill_region)));
    recent_.pop_front();
  }

  File file_ = File::scratch();
  std::size_t size_ = 0;
  std::mutex mutex_;
  std::vector<std::span<const char>> mappings_;  // The last is the longest.
  std::deque<std::size_t> recent_;
};

void Texts::spill(const std::shared_ptr<TextSpillFile>& spill_file) {
  if (ends_.empty()) return;
  ends_.insert(ends_.begin(), SIZE_MAX);  // So that the first string starts one after it, at 0.
  spill_file_ = spill_file;
  batches_.push_back({spilled_, spill_file->add(std::as_bytes(std::span(ends_))),
                      spill_file->add(std::as_bytes(std::span(bytes_)))});
  spilled_ += ends_.size() - 1;
  spilled_bytes_ += held_bytes();
  std::string().swap(bytes_);
  std::vector<std::size_t>().swap(ends_);
}

std::string_view Texts::from_spill_file(std::size_t index) const {
  const Batch& batch = *(std::ranges::upper_bound(batches_, index, {}, &Batch::first) - 1);
  std::array<std::size_t, 2> bounds = {};
  const std::size_t offset = batch.ends + (index - batch.first) * sizeof(std::size_t);
  std::memcpy(bounds.data(), spill_file_->at(offset, sizeof bounds).data(), sizeof bounds);
  const std::size_t start = bounds[0] + 1;
  return spill_file_->at(batch.bytes + start, bounds[1] - start);
}

void TextAllowance::keep(std::vector<Texts>& columns) {
  constexpr std::size_t largest_batch = std::size_t{2} << 20U;
  std::size_t held = 0;
  for (const Texts& column : columns) held += column.held_bytes();
  if (held <= (spill_file_ ? std::min(bytes_, largest_batch) : bytes_)) return;
  if (!spill_file_) spill_file_ = std::make_shared<TextSpillFile>();
  for (Texts& column : columns) column.spill(spill_file_);
}

}  // namespace tessom
