#include "tessom/options/groups.h"

#include "tessom/core/fail.h"
#include "tessom/core/file.h"
#include "tessom/core/machine.h"
#include "tessom/core/parallel.h"

namespace tessom::options {
namespace {

Option regions_option(const std::string& id, const std::string& help,
                      std::vector<RegionSource>& field) {
  return {id, Type::regions, help, "", [&field](const Value& value) {
            field.push_back(value.object ? RegionSource(std::get<RegionFile>(*value.object))
                                         : RegionSource(path_from_utf8(value.text)));
          }};
}

}  // namespace

Option threads_option(std::size_t& threads) {
  return {"threads", Type::count, "How many threads to use. It never changes the result",
          "all usable cores", [&threads](const Value& value) {
            threads = count_for("threads", value.text);
            if (threads > most_threads) fail("the limit for ⟦threads⟧ is {}", most_threads);
          }};
}

Option memory_option(std::size_t& bytes) {
  return {"memory", Type::bytes,
          "A budget such as 256M. Rows beyond it are streamed, through files in $TMPDIR",
          "three quarters of the machine's or the container's memory",
          [&bytes](const Value& value) { bytes = parse_memory(value.text); }};
}

Option checkpoint_option(std::filesystem::path& path) {
  return path_option("checkpoint",
                     "A file that keeps the progress, so that a stopped run resumes when repeated",
                     path);
}

Option min_cluster_option(std::optional<std::size_t>& rows) {
  return count_option("min-cluster", "The fewest rows in a cluster", rows, "as few as stand apart");
}

Option coast_option(std::vector<Polygon>& land) {
  return {"coast", Type::regions,
          "For fields: polygons of land, in degrees, as GeoJSON, WKT or a shapefile", "",
          [&land](const Value& value) {
            std::vector<RegionSource> sources;
            regions_option("coast", "", sources).take(value);
            std::ranges::move(read_polygons(sources[0], Coordinates::lonlat),
                              std::back_inserter(land));
          }};
}

Group reading_group(ReadOptions& options) {
  const auto take_decimal = [&](const Value& value) {
    const std::string name = value.text == "." ? "point" : value.text;
    options.decimal = choice_named<Decimal>(name == "," ? "comma" : name, "⟦decimal⟧");
  };
  const auto take_missing = [&](const Value& value) {
    for (const std::string& word : split(value.text, ',')) options.missing.push_back(word);
  };
  const auto take_variables = [&](const Value& value) {
    for (const std::string& name : split(value.text, ',')) options.variables.push_back(name);
  };
  return {
      "Reading (each is worked out from the file unless it is given)",
      {{"sheet", Type::text,
        "The name of a workbook's sheet. Repeat it to read several as one table", "",
        [&](const Value& value) { options.sheets.push_back(value.text); }},
       {"variable", Type::words, "A NetCDF file's variables, such as msl, or z:500 for one level",
        "all that have a time and a grid", take_variables},
       {"delimiter", Type::text, "A character, or comma, semicolon, tab, bar or space", "",
        [&](const Value& value) { options.delimiter = parse_delimiter(value.text); }},
       {"decimal", Type::choice, "The decimal mark: point or comma", "", take_decimal},
       {"encoding", Type::choice, "Such as utf-8, utf-16, windows-1252 or shift_jis", "",
        [&](const Value& value) { options.encoding = value.text; }},
       count_option("skip", "Lines above the header", options.skip),
       {"no-header", Type::flag, "The first line is a row. Columns are named x0, x1, ...", "",
        [&](const Value& /*value*/) { options.header = false; }},
       {"header", Type::flag, "The first line names the columns, even with numbers", "",
        [&](const Value& /*value*/) { options.header = true; }},
       {"missing", Type::words, "Further words or numbers for a missing value, such as -200", "",
        take_missing},
       path_option("column-names", "For a sparse file: its terms, one on each line",
                   options.column_names),
       path_option("row-names", "For a sparse file: its rows' names, one on each line",
                   options.row_names),
       flag("transpose", "Take a Matrix Market file's columns as the rows", options.transpose),
       count_option("first-index", "Of an svmlight file's columns: 0 or 1", options.first_index)}};
}

Group region_group(RegionFiles& files, const std::string& default_coordinates) {
  return {"Forbidden regions",
          {regions_option("forbid", "Polygons to stay out of: GeoJSON, WKT or a shapefile",
                          files.forbid),
           regions_option("within", "Polygons to stay inside", files.within),
           choice_option<Coordinates>("coordinates",
                                      "The kind of coordinates (lonlat gives kilometres)",
                                      files.coordinates, default_coordinates)}};
}

Group measures_group(ScoreOptions& options) {
  const Names further = names(Measure{}).subspan(static_cast<std::size_t>(Measure::mean_tied_rank));
  return {"Measures",
          {{"measures", Type::words, "all, or any of " + joined({further.begin(), further.end()}),
            "", [&](const Value& value) { options.measures.merge(parse_measures(value.text)); }},
           count_option("neighbours", "The neighbours for trustworthiness and continuity",
                        options.neighbours, std::to_string(options.neighbours)),
           count_option("sample", "The most rows that a measure of pairs takes", options.sample,
                        std::to_string(options.sample))}};
}

Group experiment_group(ExperimentOptions& options) {
  Group group = {"Experiment", {}};
  const auto add = [&](const std::string& id, Type type, const std::string& help,
                       const std::string& by_default = "") {
    group.options.push_back({id, type, help, by_default,
                             [id, &options](const Value& value) { options[id] = value.text; }});
  };
  add("units", Type::count, "The chain's units, or the quantizer's points");
  add("neighbours", Type::count, "On each side of the winner in a chain. 0 moves the winner alone");
  add("density", Type::choice,
      "Of the inputs: uniform, linear (2x on [0, 1]), normal or exponential");
  add("rate", Type::number, "For ordering and equilibrium: the constant gain", "0.1");
  add("runs", Type::count, "Of each simulation. equilibrium and magnification take 0 for none");
  add("steps", Type::count, "In a run; for ordering, the most");
  add("side", Type::count, "For ordering: the side of the square grid");
  add("rows", Type::count, "For equilibrium: the size of the finite data");
  add("height", Type::number, "For stability: one strip", "seven around the threshold");
  add("dimensions", Type::count, "For quantize and integrate: of the inputs");
  add("starts", Type::count, "For quantize and integrate: the local optima to compare");
  add("function", Type::choice, "For integrate: cosine, square or step");
  std::size_t unused = 0;
  for (const Option& shared : {seed_option(unused), threads_option(unused)}) {
    add(shared.id, shared.type, shared.help, shared.by_default);
  }
  return group;
}

}  // namespace tessom::options
