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

class Route final : public Command {
 public:
  About about() const override {
    return {"route", "Find the shortest path around regions",
            "  tessom route --forbid land.geojson --coordinates lonlat --from=-4,53.7 --to=1,54.5"};
  }

  std::vector<Group> groups() override {
    return {
        {"Options",
         {place_option("from", "The start; for lonlat, its longitude and then its latitude", from_),
          place_option("to", "The end", to_),
          path_option("output", "Also write the path as GeoJSON", output_), json_option(json_)}},
        region_group(files_, "planar")};
  }

  void run() override {
    if (files_.empty()) fail("a route needs regions, from --forbid or --within");
    if (!output_.empty()) check_output(output_, FileKind::json, files_.paths(), true);
    const Barriers barriers(read_regions(files_));
    check(from_, barriers.coordinates(), "--from");
    check(to_, barriers.coordinates(), "--to");
    const std::optional<Path> path = Router(barriers).route(from_, to_);
    if (!path) print_notes(notes_on_ends(barriers, {from_, to_}));
    if (!files_.coordinates) {
      print_notes(
          {"the route is planar, in the file's own units; for longitude and latitude give "
           "--coordinates lonlat"});
    }
    if (!output_.empty()) {
      Output output(output_, FileKind::json);
      write_geojson(path, barriers.coordinates(), output);
      output.commit();
    }
    json_ ? print_json(route_json(path)) : print_result(route_text(path, barriers.coordinates()));
  }

 private:
  RegionFiles files_;
  Place from_;
  Place to_;
  std::filesystem::path output_;
  bool json_ = false;
};

const Listed<Route> route_command(65);

}  // namespace
}  // namespace tessom::cli
