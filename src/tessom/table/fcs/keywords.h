// The keywords of an FCS file's TEXT segments.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tessom {

struct Keyword {
  std::string key;
  std::string value;  // In UTF-8.
};

class Keywords {
 public:
  // The segment starts with its delimiter.
  void add_segment(std::string_view segment);

  // In the file's order, and none twice.
  const std::vector<Keyword>& all() const { return all_; }

  // Trimmed, and empty if it is not there. A key's case does not matter. Throws if the file gives
  // it two values.
  std::string text(std::string_view key) const;

  // These throw for a value of another kind.
  std::optional<std::size_t> count(std::string_view key) const;
  std::optional<double> number(std::string_view key) const;

 private:
  struct Entry {
    std::size_t index;
    std::optional<std::string> other_value = {};
  };

  std::vector<Keyword> all_;
  std::map<std::string, Entry> entries_;
};

// "$P3N" for the channel at 2 and "N".
std::string channel_key(std::size_t channel, std::string_view suffix);

// The reverse of Keywords::add_segment(). It leaves out empty values, which the standard forbids.
std::string text_segment(const std::vector<Keyword>& keywords);

}  // namespace tessom
