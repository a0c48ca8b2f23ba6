#include <fmt/core.h>

#include "command.h"
#include "inputs.h"
#include "json_output.h"
#include "print.h"
#include "tessom/core/fail.h"
#include "tessom/model/ground_mesh.h"

namespace tessom::cli {
namespace {

Option place_option(const std::string& id, const std::string& help, Place& field) {
  const auto take = [id, &field](const Value& value) {
    const std::vector<std::string> parts = split(value.text, ',');
    if (parts.size() != 2) {
      fail("--{0} cannot be {1}; give X,Y, as in --{0}=-5.2,50", id, quote(value.text));
    }
    field = {number_for(id, parts[0]), number_for(id, parts[1])};
  };
  return required({id, Type::place, help, "", take});
}

JsonObject route_json(const std::optional<Path>& path) {
  JsonObject json = {{"length", nullptr}, {"path", nullptr}};
  if (!path) return json;
  json["length"] = path->length;
  for (const Place place : path->places) json["path"].push_back({place.x, place.y});
  return json;
}

std::string route_text(const std::optional<Path>& path, Coordinates coordinates) {
  if (!path) return "no path\n";
  std::string text = fmt::format("length {:.7g}{}\n", path->length,
                                 coordinates == Coordinates::lonlat ? " km" : "");
  for (const Place place : path->places) text += fmt::format("{},{}\n", place.x, place.y);
  return text;
}

std::vector<std::string> notes_on_ends(const Barriers& barriers, const std::vector<Place>& ends) {
  std::vector<std::string> notes;
  for (const Place end : ends) {
    if (barriers.allows(end)) continue;
    const Place nearest = barriers.nearest_allowed(end);
    notes.push_back(fmt::format("{},{} is forbidden; the nearest allowed place is {},{}", end.x,
                                end.y, nearest.x, nearest.y));
  }
  return notes;
}

void run_route(const Parse& parse) {
  RegionFiles files;
  Place from;
  Place to;
  std::filesystem::path output;
  bool as_json = false;
  parse({{"Options",
          {place_option("from", "The start; for lonlat, its longitude and then its latitude", from),
           place_option("to", "The end", to),
           path_option("output", "Also write the path as GeoJSON", output), json_option(as_json)}},
         region_group(files, "planar")});

  if (files.empty()) fail("a route needs regions, from --forbid or --within");
  if (!output.empty()) check_output(output, FileKind::json, files.paths(), true);
  const Barriers barriers(read_regions(files));
  check(from, barriers.coordinates(), "--from");
  check(to, barriers.coordinates(), "--to");
  const std::optional<Path> path = Router(barriers).route(from, to);
  if (!path) print_notes(notes_on_ends(barriers, {from, to}));
  if (!files.coordinates) {
    print_notes(
        {"the route is planar, in the file's own units; for longitude and latitude give "
         "--coordinates lonlat"});
  }
  if (!output.empty()) {
    Output file(output, FileKind::json);
    write_geojson(path, barriers.coordinates(), file);
    file.commit();
  }
  as_json ? print_json(route_json(path)) : print_result(route_text(path, barriers.coordinates()));
}

}  // namespace

const Command route_command = {
    "route", "Find the shortest path around regions",
    "  tessom route --forbid land.geojson --coordinates lonlat --from=-4,53.7 --to=1,54.5",
    run_route};

}  // namespace tessom::cli
