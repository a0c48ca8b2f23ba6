// Many short strings in one buffer.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tessom {

class TextSpillFile;

class Texts {
 public:
  std::size_t size() const { return spilled_ + ends_.size(); }
  bool empty() const { return size() == 0; }

  // Empty past the last one, as the cells that a short row lacks are.
  std::string_view operator[](std::size_t index) const {
    if (index < spilled_) return from_spill_file(index);
    index -= spilled_;
    if (index >= ends_.size()) return {};
    const std::size_t start = index == 0 ? 0 : ends_[index - 1] + 1;
    return {bytes_.data() + start, ends_[index] - start};
  }

  void push_back(std::string_view text) {
    bytes_ += text;
    ends_.push_back(bytes_.size());
    bytes_ += '\0';
  }

  // Strings that lie one byte apart in `text`, and end at `ends`.
  void append_parts(const char* text, std::span<const std::uint32_t> ends) {
    if (ends.empty()) return;
    const std::size_t base = bytes_.size();
    bytes_.append(text, ends.back() + 1);
    const auto added = ends_.insert(ends_.end(), ends.begin(), ends.end());
    if (base > 0) std::for_each(added, ends_.end(), [base](std::size_t& end) { end += base; });
  }

  // Calls `visit(bytes, ends)` with the strings in memory, which lie one byte apart. So many bytes
  // of `padding` can be read after them.
  template <class Visit>
  void visit_padded(std::size_t padding, const Visit& visit) {
    bytes_.append(padding, '\0');
    visit(bytes_.data(), std::span<const std::size_t>(ends_));
    bytes_.erase(bytes_.size() - padding);
  }

  void append(const Texts& other) {
    for (std::size_t i = 0; i < other.spilled_; ++i) push_back(other[i]);
    for (const std::size_t end : other.ends_) ends_.push_back(bytes_.size() + end);
    bytes_ += other.bytes_;
  }

  void clear() {
    if (spilled_ > 0) *this = {};
    bytes_.clear();
    ends_.clear();
  }

  // The memory that the strings take, and would take if none were on a spill file.
  std::size_t held_bytes() const { return bytes_.size() + ends_.size() * sizeof(std::size_t); }
  std::size_t bytes() const { return spilled_bytes_ + held_bytes(); }

  // Moves the strings so far out of memory. It must be the same spill file each time.
  void spill(const std::shared_ptr<TextSpillFile>& spill_file);

  bool operator==(const Texts& other) const {
    if (size() != other.size()) return false;
    for (std::size_t i = 0; i < size(); ++i) {
      if ((*this)[i] != other[i]) return false;
    }
    return true;
  }

 private:
  struct Batch {
    std::size_t first;  // The index of its first string,
    std::size_t ends;   // and where its two parts are on the spill file.
    std::size_t bytes;
  };

  std::string_view from_spill_file(std::size_t index) const;

  std::string bytes_;  // A byte that means nothing follows each string.
  std::vector<std::size_t> ends_;
  std::size_t spilled_ = 0;
  std::size_t spilled_bytes_ = 0;
  std::vector<Batch> batches_;
  std::shared_ptr<TextSpillFile> spill_file_;
};

// Keeps growing columns of text within some bytes of memory, by moving them to a scratch file.
class TextAllowance {
 public:
  explicit TextAllowance(std::size_t bytes) : bytes_(bytes) {}

  void keep(std::vector<Texts>& columns);

 private:
  std::size_t bytes_;
  std::shared_ptr<TextSpillFile> spill_file_;
};

}  // namespace tessom
