#include "tessom/model/model_file.h"

#include <zlib.h>

#include <bit>
#include <cstdint>

#include "tessom/core/fail.h"
#include "tessom/core/file.h"
#include "tessom/core/machine.h"
#include "tessom/model/description.h"
#include "tessom/model/other_tools.h"

namespace tessom {
namespace {

static_assert(std::endian::native == std::endian::little, "the file's numbers are little-endian");

constexpr std::string_view magic = "\x89TESSOM\n";
constexpr std::uint32_t format_version = 2;

struct Header {
  std::array<char, 8> magic;
  std::uint32_t version;
  std::uint32_t description_bytes;
  std::uint64_t prototype_bytes;
};

using Checksum = std::uint32_t;

template <class Value>
std::span<const std::byte> bytes_of(const Value& value) {
  return std::as_bytes(std::span(&value, 1));
}

Checksum checksum_of(const Header& header, std::string_view description,
                     std::span<const float> prototypes) {
  uLong sum = 0;
  for (const auto part :
       {bytes_of(header), std::as_bytes(std::span(description)), std::as_bytes(prototypes)}) {
    if (!part.empty()) sum = crc32_z(sum, reinterpret_cast<const Bytef*>(part.data()), part.size());
  }
  return static_cast<Checksum>(sum);
}

bool starts_as_model(const File& file) {
  const std::string start = file.read_up_to(0, magic.size() - 1);
  return !start.empty() && magic.starts_with(start);
}

Header read_header(const File& file) {
  Header header = {};
  if (file.size() < sizeof header) fail("it is cut short");
  file.read(0, std::as_writable_bytes(std::span(&header, 1)));
  if (header.version > format_version) {
    fail("its format is version {}, and this tessom reads up to {}; it needs a newer tessom",
         header.version, format_version);
  }
  const std::uint64_t others = sizeof header + header.description_bytes + sizeof(Checksum);
  if (file.size() < others || file.size() - others < header.prototype_bytes) {
    fail("it is cut short or damaged");
  }
  if (file.size() - others > header.prototype_bytes ||
      header.prototype_bytes % sizeof(float) != 0) {
    fail("it is damaged: its length is wrong");
  }
  return header;
}

Map read_model(const File& file) {
  const Header header = read_header(file);
  require_memory(2.0 * static_cast<double>(file.size()), "it");
  const std::string description = file.read_up_to(sizeof header, header.description_bytes);
  std::vector<float> values(header.prototype_bytes / sizeof(float));
  file.read(sizeof header + description.size(), std::as_writable_bytes(std::span(values)));
  Checksum checksum = 0;
  file.read(file.size() - sizeof checksum, std::as_writable_bytes(std::span(&checksum, 1)));
  if (checksum != checksum_of(header, description, values)) {
    fail("it is damaged: its checksum is wrong");
  }
  return described_map(description, values);
}

}  // namespace

void save(const Map& map, Output& output) {
  const std::string description = description_of(map);
  if (description.size() > UINT32_MAX) fail("the map's description is beyond the limit of 4 GB");
  const std::span<const float> values = map.prototypes.values();
  Header header = {
      {}, format_version, static_cast<std::uint32_t>(description.size()), values.size_bytes()};
  std::ranges::copy(magic, header.magic.begin());
  output.write(bytes_of(header));
  output.write(description);
  output.write(std::as_bytes(values));
  output.write(bytes_of(checksum_of(header, description, values)));
  output.commit();
}

void save(const Map& map, const std::filesystem::path& path) {
  Output output(path, FileKind::model);
  save(map, output);
}

bool is_model(const File& file) {
  const std::string extension = unpacked_extension_of(path_from_utf8(file.name()));
  return starts_as_model(file) || extension == ".cod" || extension == ".wts";
}

Map load(File file, std::vector<std::string>& notes) {
  if (!is_model(file)) {
    fail("{} is not a model: neither a map that tessom saved, nor a .cod or .wts{}", file.name(),
         file.size() == 0 ? "; it is empty" : "");
  }
  if (!starts_as_model(file)) return read_codebook(std::move(file), notes);
  try {
    return read_model(file);
  } catch (const Error& error) {
    fail("cannot load the model {}: {}", file.name(), error.what());
  }
}

Map load(const std::filesystem::path& path) {
  std::vector<std::string> notes;
  return load(File::open(path), notes);
}

}  // namespace tessom
