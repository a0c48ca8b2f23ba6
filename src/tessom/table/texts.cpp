#include "tessom/table/texts.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "tessom/table/text_spill_file.h"

namespace tessom {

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
