#include "parsers.h"

#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>

#include "support/folder.h"
#include "tessom/geo/region_file.h"
#include "tessom/model/description.h"
#include "tessom/tessom.h"

namespace tessom::test {
namespace {

File file_of(std::string_view bytes, const std::string& name) {
  File scratch = File::scratch();
  scratch.append(std::as_bytes(std::span(bytes)));
  return scratch.duplicate(name);
}

// What a parser lets through must be safe to use, too.
void use(const Map& map) {
  if (map.lattice.units() > 1000) return;
  umatrix_svg(map);
  in_data_units(map);
  typical_row_names(map);
  description_of(map);
}

void use(const Table& table) {
  const Map map = fit(table, {.lattice = chain(2), .training = {.epochs = 1, .threads = 1}});
  place(map, table, {.threads = 1});
}

void use(const RegionFile& file) {
  const Barriers barriers({.forbid = file.polygons});
  Router(barriers).route(barriers.nearest_allowed({-1, 1}), barriers.nearest_allowed({3, 1}));
}

void parse_table(std::string_view bytes, const std::string& name) {
  use(read_table(file_of(bytes, name), {.threads = 1}));
}

void parse_map(std::string_view bytes, const std::string& name) {
  std::vector<std::string> notes;
  use(load(file_of(bytes, name), notes));
}

// A checksum would stop nearly every change before it got this far.
void parse_description(std::string_view bytes) {
  use(described_map(bytes, std::vector<float>{1, 2, 3, 4, 5, 6, 7, 9}));
}

void parse_graph(std::string_view bytes) {
  read_graph(Folder().write("graph", bytes));
}

// The .shx and the .dbf may follow the .shp, each after its name.
void parse_shapefile_parts(std::string_view bytes) {
  const auto cut = [&](const std::string& name) -> std::optional<File> {
    const std::size_t at = bytes.rfind(name);
    if (at == std::string_view::npos) return {};
    File file = file_of(bytes.substr(at + name.size()), name);
    bytes = bytes.substr(0, at);
    return file;
  };
  Sidecars sidecars;
  sidecars.dbf = cut(".dbf");
  sidecars.shx = cut(".shx");
  use(parse_shapefile(bytes, sidecars));
}

void parse_option(std::string_view bytes) {
  if (bytes.find(':') != std::string_view::npos) {
    check(Training{.sigma = parse_schedule(bytes, "⟦sigma⟧")});
  } else {
    parse_size(bytes);
  }
}

}  // namespace

bool run_parser(std::string_view name, std::string_view bytes) {
  const std::map<std::string_view, std::function<void()>> parsers = {
      {"delimited", [&] { parse_table(bytes, "table.csv"); }},
      {"npy", [&] { parse_table(bytes, "table.npy"); }},
      {"fcs", [&] { parse_table(bytes, "cells.fcs"); }},
      {"dat", [&] { parse_table(bytes, "table.dat"); }},
      {"lrn", [&] { parse_table(bytes, "table.lrn"); }},
      {"mtx", [&] { parse_table(bytes, "rows.mtx"); }},
      {"svm", [&] { parse_table(bytes, "rows.svm"); }},
      {"codebook", [&] { parse_map(bytes, "map.cod"); }},
      {"model", [&] { parse_map(bytes, "map.som"); }},
      {"description", [&] { parse_description(bytes); }},
      {"graph", [&] { parse_graph(bytes); }},
      {"option", [&] { parse_option(bytes); }},
      {"geojson", [&] { use(parse_geojson(bytes)); }},
      {"wkt", [&] { use(parse_wkt(bytes)); }},
      {"shapefile", [&] { parse_shapefile_parts(bytes); }}};
  try {
    parsers.at(name)();
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace tessom::test
