#include "tessom/fit/checkpoint.h"

#include <zlib.h>

#include <chrono>

#include "tessom/core/file.h"
#include "tessom/core/machine.h"
#include "tessom/core/output.h"
#include "tessom/dataset/message.h"

namespace tessom {
namespace {

// The last byte is the version. The contents follow, and then their CRC-32.
constexpr std::string_view checkpoint_magic = "\x89TSCKPT\1";

struct CheckpointContents {
  std::uint64_t data = 0;
  std::string options;
  Resumed state;
  auto fields() { return std::tie(data, options, state); }
};

Message checksum_bytes(std::string_view bytes) {
  return packed(static_cast<std::uint32_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size())));
}

}  // namespace

Resumed Checkpoint::read() const {
  std::error_code missing;
  if (!std::filesystem::exists(path, missing)) return {};
  const auto refuse = [&](std::string_view what) {
    fail("the checkpoint {} {}; remove it to start again, or name another", utf8_of(path), what);
  };
  if (!std::filesystem::is_regular_file(path)) refuse("is not a plain file");
  const File file = File::open(path);
  if (file.size() == 0) return {};  // As mktemp leaves it.
  if (file.read_up_to(0, checkpoint_magic.size()) != checkpoint_magic) {
    fail(
        "{} is not a checkpoint from this tessom, and is left as it is; give ⟦checkpoint⟧ another "
        "name",
        utf8_of(path));
  }
  require_memory(2.0 * static_cast<double>(file.size()), "the checkpoint " + utf8_of(path));
  const std::string bytes = file.read_up_to(checkpoint_magic.size(), file.size());
  const std::string_view body(bytes.data(), bytes.size() - std::min<std::size_t>(bytes.size(), 4));
  if (body.empty() || !bytes.ends_with(checksum_bytes(body))) refuse("is damaged");
  auto contents = unpacked<CheckpointContents>(body);
  if (contents.data != data) refuse("is from other data, or other columns of it");
  if (contents.options != options) refuse("is from a run with other options");
  return std::move(contents.state);
}

void Checkpoint::watch(std::size_t epochs, Observer& observer) const {
  using Clock = std::chrono::steady_clock;
  observer.stages = epochs;
  observer.visit = [*this, epochs, due = Clock::time_point()](double time,
                                                              const Points& prototypes) mutable {
    const auto done = static_cast<std::size_t>(time);
    const Clock::time_point started = Clock::now();
    if (done != epochs && (done == 0 || started < due)) return;
    const Message body = packed(CheckpointContents{data, options, {done, prototypes.values}});
    Output output(path, FileKind::checkpoint);
    output.write(checkpoint_magic);
    output.write(std::as_bytes(std::span(body)));
    output.write(checksum_bytes(body));
    output.commit();
    due = started + 10 * (Clock::now() - started);
  };
}

}  // namespace tessom
