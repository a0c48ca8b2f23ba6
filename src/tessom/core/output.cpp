#include "tessom/core/output.h"

#include <optional>

#include "tessom/core/fail.h"
#include "tessom/core/file.h"
#include "tessom/core/os/file.h"
#include "tessom/core/text.h"

namespace tessom {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t buffer_size = std::size_t{1} << 18U;

}  // namespace

Output::Output(const fs::path& path, FileKind kind)
    : file_(open(path, kind)), is_terminal_(os::is_terminal(file_.descriptor())) {}

Output::~Output() = default;

File Output::open(const fs::path& path, FileKind kind) {
  if (path.empty()) fail("the name of the output file is empty");
  if (path == "-") {
    return {os::duplicate(os::descriptor_of(os::Stream::output)), "standard output", "write"};
  }
  if (const std::optional<int> direct = os::open_unless_replaceable(path)) {
    return {*direct, utf8_of(path), "write"};
  }
  require_kind(path, kind);
  draft_ = std::make_unique<os::Draft>();
  return {draft_->open(path), utf8_of(path), "write"};
}

void Output::write(std::string_view text) {
  buffer_ += text;
  if (buffer_.size() >= buffer_size) flush();
}

void Output::write(std::span<const std::byte> bytes) {
  if (bytes.size() < buffer_size) {
    return write(std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
  }
  flush();
  file_.append(bytes);
}

void Output::flush() {
  if (is_terminal_) buffer_ = with_controls_escaped(buffer_);
  file_.append(std::as_bytes(std::span(buffer_)));
  buffer_.clear();
}

void Output::commit() {
  flush();
  if (draft_) file_.check(draft_->publish(file_.descriptor()), "write");
}

void write_file(const fs::path& path, FileKind kind, std::string_view text) {
  Output output(path, kind);
  output.write(text);
  output.commit();
}

void require_separate(const fs::path& output, std::span<const fs::path> inputs) {
  std::error_code missing;
  if (output == "-" || !fs::is_regular_file(output, missing)) return;
  for (const fs::path& input : inputs) {
    if (input == "-" ? os::is_same_file(os::descriptor_of(os::Stream::input), output)
                     : fs::equivalent(output, input, missing)) {
      fail("the output {} is also an input, which would be lost; choose another name",
           utf8_of(output));
    }
  }
}

}  // namespace tessom
