// Reads a shapefile from memory with shapelib. An edit in place leaves dead records in the .shp, so
// the .shx says where the live ones are, and the .dbf which of those are deleted. Shapelib trusts
// an index, so it is given one that has been checked.
#include <shapefil.h>

#include <algorithm>
#include <memory>
#include <span>
#include <utility>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/geo/reading.h"
#include "tessom/geo/region_file.h"

namespace tessom {
namespace {

constexpr std::size_t header_bytes = 100;
constexpr std::size_t record_header_bytes = 8;
constexpr std::size_t shx_entry_bytes = 8;

struct ShapeRecord {
  std::size_t number;  // From 1.
  std::size_t offset;
  std::size_t length;  // Without its header.

  std::size_t end() const { return offset + record_header_bytes + length; }
};

std::size_t big_endian(std::string_view bytes) {
  std::size_t value = 0;
  for (const char byte : bytes) value = value << 8U | (byte & 0xFFU);
  return value;
}

std::size_t little_endian(std::string_view bytes) {
  return big_endian(std::string(bytes.rbegin(), bytes.rend()));
}

std::size_t number_at(std::string_view bytes, std::size_t offset) {
  return big_endian(bytes.substr(offset, 4));
}

// Offsets and lengths are counts of 16-bit words.
std::size_t length_at(std::string_view bytes, std::size_t offset) {
  return 2 * number_at(bytes, offset);
}

std::string length_bytes(std::size_t length) {
  std::string bytes;
  for (const unsigned shift : {25U, 17U, 9U, 1U}) bytes += static_cast<char>(length >> shift);
  return bytes;
}

// With no index, each record must start where the last one ends.
std::vector<ShapeRecord> walked_records(std::string_view shp) {
  const std::size_t end = length_at(shp, 24);
  if (end > shp.size()) fail("it is cut short");
  std::vector<ShapeRecord> records;
  for (std::size_t offset = header_bytes; offset + record_header_bytes <= end;) {
    const ShapeRecord record = {records.size() + 1, offset, length_at(shp, offset + 4)};
    if (record.length < 4 || record.end() > end) {
      fail("record {} is damaged, or the file was edited in place and needs its .shx beside it",
           record.number);
    }
    // A record that was moved to the end keeps its number.
    const std::size_t written = number_at(shp, offset);
    if (written > 0 && written < record.number &&
        number_at(shp, records[written - 1].offset) == written) {
      fail("it holds record {} twice, so it was edited in place and needs its .shx beside it",
           written);
    }
    records.push_back(record);
    geo::check_vertices(records.size());
    offset = record.end();
  }
  return records;
}

[[noreturn]] void fail_to_match(const File& sidecar, std::string_view cause) {
  fail("{} does not match it, so one of them is damaged or of another version: {}", sidecar.name(),
       cause);
}

std::vector<ShapeRecord> indexed_records(std::string_view shp, const File& shx) {
  const std::string header = shx.read_up_to(0, header_bytes);
  if (header.size() < header_bytes || !header.starts_with(shp.substr(0, 4)) ||
      length_at(header, 24) < header_bytes) {
    fail("the header of {} is damaged", shx.name());
  }
  if (length_at(header, 24) > shx.size()) fail("{} is cut short", shx.name());
  const std::size_t count = (length_at(header, 24) - header_bytes) / shx_entry_bytes;
  geo::check_vertices(count);
  std::string entries(count * shx_entry_bytes, '\0');
  shx.read(header_bytes, std::as_writable_bytes(std::span(entries)));

  std::vector<ShapeRecord> records;
  for (std::size_t entry = 0; entry < entries.size(); entry += shx_entry_bytes) {
    records.push_back(
        {records.size() + 1, length_at(entries, entry), length_at(entries, entry + 4)});
  }
  return records;
}

// Each entry must point to a record of its own. Returns where the furthest one ends.
std::size_t check_entries(std::string_view shp, std::vector<ShapeRecord> records, const File& shx) {
  std::ranges::stable_sort(records, {}, &ShapeRecord::offset);
  std::size_t end = header_bytes;
  for (ShapeRecord record : records) {
    const bool has_header =
        record.offset >= end && record.offset + record_header_bytes <= shp.size();
    const std::size_t listed =
        std::exchange(record.length, has_header ? length_at(shp, record.offset + 4) : 0);
    // Some writers count the record's header in the index's length.
    if (record.length < 4 ||
        (listed != record.length && listed != record.length + record_header_bytes)) {
      fail_to_match(shx, fmt::format("record {} is not where the index says", record.number));
    }
    end = record.end();
    if (end > shp.size()) fail("it is cut short, in record {}", record.number);
  }
  return end;
}

// Each row of the table starts with a mark. The rest may be large, so it is read in blocks.
void drop_deleted(std::vector<ShapeRecord>& records, const File& dbf) {
  constexpr std::size_t dbf_header_bytes = 32;
  constexpr std::size_t block_bytes = std::size_t{1} << 20U;
  const std::string header = dbf.read_up_to(0, dbf_header_bytes);
  if (header.size() < dbf_header_bytes) fail("{} is cut short", dbf.name());
  const std::size_t rows = little_endian(header.substr(4, 4));
  const std::size_t start = little_endian(header.substr(8, 2));
  const std::size_t row_bytes = little_endian(header.substr(10, 2));
  if (start < dbf_header_bytes || row_bytes == 0) fail("the header of {} is damaged", dbf.name());
  if (rows != records.size()) {
    fail_to_match(
        dbf, fmt::format("the table's rows number {}, and the records {}", rows, records.size()));
  }
  if (start + rows * row_bytes > dbf.size()) fail("{} is cut short", dbf.name());

  const std::size_t rows_per_block = block_bytes / row_bytes;
  std::string block;
  std::vector<ShapeRecord> live;
  for (std::size_t row = 0; row < rows; ++row) {
    if (row % rows_per_block == 0) {
      block.resize(std::min(rows_per_block, rows - row) * row_bytes);
      dbf.read(start + row * row_bytes, std::as_writable_bytes(std::span(block)));
    }
    if (block[row % rows_per_block * row_bytes] != '*') live.push_back(records[row]);
  }
  if (live.empty() && rows > 0) fail("it has no polygons: {} marks all as deleted", dbf.name());
  records = std::move(live);
}

std::vector<ShapeRecord> live_records(std::string_view shp, const Sidecars& sidecars) {
  if (shp.size() < header_bytes) fail("it is cut short");
  std::vector<ShapeRecord> records =
      sidecars.shx ? indexed_records(shp, *sidecars.shx) : walked_records(shp);
  if (sidecars.dbf) drop_deleted(records, *sidecars.dbf);
  if (!sidecars.shx) return records;
  const std::size_t end = check_entries(shp, records, *sidecars.shx);
  // With no table to confirm the count, an old index would lose the newer records unnoticed.
  if (!sidecars.dbf && number_at(shp, end) == records.size() + 1) {
    fail_to_match(*sidecars.shx, fmt::format("the index lacks record {}", records.size() + 1));
  }
  return records;
}

std::string index_of(std::string_view shp, const std::vector<ShapeRecord>& records) {
  std::string index(shp.substr(0, header_bytes));
  for (const ShapeRecord& record : records) {
    index += length_bytes(record.offset) + length_bytes(length_at(shp, record.offset + 4));
  }
  return index.replace(24, 4, length_bytes(index.size()));
}

struct MemoryFile {
  std::string_view bytes;
  std::size_t offset = 0;
};

// Before shapelib 1.6 the hook that opens a file is told nothing but its name.
thread_local MemoryFile shp_file;
thread_local MemoryFile shx_file;

SAHooks memory_hooks() {
  SAHooks hooks;
  SASetupDefaultHooks(&hooks);
  hooks.FOpen = [](const char* name, auto... /*rest*/) {
    return reinterpret_cast<SAFile>(folded(name).ends_with("shx") ? &shx_file : &shp_file);
  };
  hooks.FRead = [](void* into, SAOffset size, SAOffset count, auto handle) -> SAOffset {
    MemoryFile& file = *reinterpret_cast<MemoryFile*>(handle);
    if (size == 0) return 0;
    const std::size_t whole =
        std::min<std::size_t>(count, (file.bytes.size() - file.offset) / size);
    file.offset += file.bytes.copy(static_cast<char*>(into), whole * size, file.offset);
    return whole;
  };
  hooks.FSeek = [](auto handle, SAOffset offset, int whence) -> SAOffset {
    MemoryFile& file = *reinterpret_cast<MemoryFile*>(handle);
    file.offset = std::min<std::size_t>(whence == SEEK_END ? SIZE_MAX : offset, file.bytes.size());
    return 0;
  };
  hooks.FTell = [](auto handle) -> SAOffset {
    return reinterpret_cast<MemoryFile*>(handle)->offset;
  };
  hooks.FClose = [](auto /*handle*/) { return 0; };
  hooks.Error = [](const char* /*message*/) {};
  return hooks;
}

struct Outline {
  Ring ring;
  double area = 0;  // Positive if it runs clockwise.
  Box box;
};

Outline ring_of(const SHPObject& record, int first, int last) {
  Outline outline;
  const Place origin = {record.padfX[first], record.padfY[first]};
  Place before;
  for (int i = first; i < last; ++i) {
    const Place at = outline.ring.emplace_back(Place{record.padfX[i], record.padfY[i]});
    check(at, Coordinates::planar, "a vertex");
    outline.area += ((at.x - origin.x) * before.y - (at.y - origin.y) * before.x) / 2;
    before = {at.x - origin.x, at.y - origin.y};
    outline.box.add(at);
  }
  return outline;
}

bool box_holds(const Box& outer, const Box& inner) {
  return outer.least.x <= inner.least.x && outer.least.y <= inner.least.y &&
         outer.greatest.x >= inner.greatest.x && outer.greatest.y >= inner.greatest.y;
}

// Tries the middle of an edge, since a hole may touch its outline at a vertex.
bool surrounds(const Ring& outer, const Ring& inner) {
  const Place at = {(inner[0].x + inner[1].x) / 2, (inner[0].y + inner[1].y) / 2};
  bool inside = false;
  Place a = outer.back();
  for (const Place b : outer) {
    if ((a.y > at.y) != (b.y > at.y) && at.x < a.x + (at.y - a.y) / (b.y - a.y) * (b.x - a.x)) {
      inside = !inside;
    }
    a = b;
  }
  return inside;
}

// A record lists its rings in any order. One that runs anticlockwise is a hole in the smallest
// outline round it. If there is none it was only wound the wrong way, and is an outline itself.
void append_polygons(const SHPObject& record, std::vector<Polygon>& polygons) {
  std::vector<Outline> rings;
  for (int part = 0; part < record.nParts; ++part) {
    const int first = record.panPartStart[part];
    const int last = part + 1 < record.nParts ? record.panPartStart[part + 1] : record.nVertices;
    if (first < 0 || last > record.nVertices) fail("a record is damaged");
    if (last - first >= 3) rings.push_back(ring_of(record, first, last));
  }
  std::stable_sort(rings.begin(), rings.end(), [](const Outline& a, const Outline& b) {
    return std::abs(a.area) > std::abs(b.area);
  });

  const std::size_t first_polygon = polygons.size();
  std::vector<const Outline*> outlines;
  for (const Outline& ring : rings) {
    std::size_t owner = ring.area < 0 ? outlines.size() : 0;
    while (owner > 0 && !(box_holds(outlines[owner - 1]->box, ring.box) &&
                          surrounds(outlines[owner - 1]->ring, ring.ring))) {
      --owner;
    }
    if (owner > 0) {
      polygons[first_polygon + owner - 1].push_back(ring.ring);
    } else {
      outlines.push_back(&ring);
      polygons.push_back({ring.ring});
    }
  }
}

// A .prj is WKT such as PROJCS["British_National_Grid", GEOGCS[...], ...].
std::string projection_in(const File& file) {
  const std::string prj = file.read_up_to(0, std::size_t{1} << 16U);
  const std::size_t keyword = folded(prj).find("projc");
  if (keyword == std::string::npos) return {};
  const std::vector<std::string> parts = split(trimmed(prj.substr(keyword)), '"');
  return parts.size() > 2 && !parts[1].empty() ? parts[1] : "unnamed";
}

}  // namespace

RegionFile parse_shapefile(std::string_view shp, const Sidecars& sidecars) {
  geo::check_bytes(shp.size());
  const std::vector<ShapeRecord> records = live_records(shp, sidecars);
  const std::string index = index_of(shp, records);
  shp_file = {shp};
  shx_file = {index};
  SAHooks hooks = memory_hooks();
  const std::unique_ptr<SHPInfo, decltype(&SHPClose)> handle(SHPOpenLL("regions", "rb", &hooks),
                                                             SHPClose);
  if (!handle) fail("its header is damaged");

  RegionFile file = {{}, sidecars.prj ? projection_in(*sidecars.prj) : ""};
  std::size_t vertices = 0;
  for (std::size_t i = 0; i < records.size(); ++i) {
    const std::unique_ptr<SHPObject, decltype(&SHPDestroyObject)> record(
        SHPReadObject(handle.get(), static_cast<int>(i)), SHPDestroyObject);
    if (!record) fail("record {} is damaged", records[i].number);
    const int type = record->nSHPType;
    if (type != SHPT_POLYGON && type != SHPT_POLYGONZ && type != SHPT_POLYGONM) continue;
    geo::check_vertices(vertices += static_cast<std::size_t>(record->nVertices));
    append_polygons(*record, file.polygons);
  }
  return file;
}

}  // namespace tessom
