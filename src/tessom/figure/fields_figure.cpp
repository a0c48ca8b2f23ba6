#include "tessom/figure/fields_figure.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/core/parallel.h"
#include "tessom/core/text.h"
#include "tessom/figure/colour_bands.h"
#include "tessom/figure/field_view.h"
#include "tessom/figure/sheet.h"
#include "tessom/figure/unit_panels.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

constexpr std::size_t most_default_planes = 4;
constexpr Pixel fields_room = {1000, 900};

struct FieldPlane {
  const Field* field = nullptr;
  std::size_t index = 0;
  std::size_t first_cell = 0;

  std::string name() const { return field->plane_name(index); }
  std::string heading() const {
    const std::string own = field->long_name.empty() ? field->name : field->long_name;
    return shortened(own + name().substr(field->name.size()), 100);
  }
};

std::vector<FieldPlane> planes_to_draw(const Fields& fields, const std::vector<std::string>& shown,
                                       std::vector<std::string>& notes) {
  std::vector<FieldPlane> planes;
  std::vector<std::string> names;
  for (std::size_t first = 0; const Field& field : fields.variables) {
    for (std::size_t index = 0; index < field.cells() / field.plane_cells(); ++index) {
      const FieldPlane plane = {&field, index, first};
      first += field.plane_cells();
      names.push_back(plane.name());
      if (shown.empty() || is_listed(field.name, shown) || is_listed(plane.name(), shown)) {
        planes.push_back(plane);
      }
    }
  }
  if (planes.empty()) fail("⟦features⟧ names none of the fields, which are {}", abridged(names));
  const std::size_t most = shown.empty() ? most_default_planes : 10 * most_default_planes;
  if (planes.size() > most) {
    notes.push_back(
        fmt::format("only the first {} fields of {} are drawn; ⟦features⟧ chooses "
                    "for a plot among {}",
                    most, planes.size(), abridged(names)));
    planes.resize(most);
  }
  return planes;
}

// One variable at one level, for every unit.
class PlaneDrawing {
 public:
  PlaneDrawing(const Map& map, const FieldTypes& types, const FieldPlane& plane, bool anomaly)
      : map_(map),
        types_(types),
        field_(*plane.field),
        values_(types.values.rows(), field_.plane_cells()),
        anomaly_(anomaly) {
    for (std::size_t unit = 0; unit < values_.rows(); ++unit) {
      for (std::size_t k = 0; k < values_.columns(); ++k) {
        const std::size_t cell = plane.first_cell + k;
        values_(unit, k) = types.values(unit, cell) - (anomaly ? types.overall[cell] : 0);
        least_ = std::fmin(least_, values_(unit, k));
        greatest_ = std::fmax(greatest_, values_(unit, k));
      }
    }
    if (!std::isfinite(greatest_ - least_)) least_ = greatest_ = 0;
  }

  // Each of these returns the size that it took.
  Pixel draw_pictures(Svg& svg, Pixel corner) const {
    const UnitPanels panels(map_.lattice, FieldView(field_).aspect(), corner, {900, 760});
    const ColourBands bands(values_.values(), anomaly_);
    for (std::size_t unit = 0; unit < values_.rows(); ++unit) {
      Raster raster = anomaly_ ? bands.raster_of(cells_of(unit, bands), false) : greys_of(unit);
      raster.is_blocky = true;
      svg.image(panels.corner(unit), panels.panel(), raster);
      panels.draw_heading(svg, unit, share_of(unit));
    }
    const auto [width, height] = panels.size();
    if (!anomaly_) return panels.size();
    const double bar = bands.draw_bar(svg, {corner[0] + width + 20, corner[1] + 20}, 240, "");
    return {width + 20 + bar, std::max(height, 272.0)};
  }

  Pixel draw_fields(Svg& svg, Pixel corner, const std::vector<Polygon>& land,
                    std::size_t threads) const {
    const FieldView view(field_);
    const double margin = view.has_degrees() ? 36 : 0;
    const UnitPanels panels(map_.lattice, view.aspect(), {corner[0] + margin, corner[1]},
                            fields_room);
    const ColourBands bands(values_.values(), anomaly_);
    const Pixel size = panels.panel();
    const std::vector<Raster> rasters = rasters_of(view, bands, size, threads);
    const Strokes coast = view.coast_in(land, size);
    for (std::size_t unit = 0; unit < rasters.size(); ++unit) {
      const Pixel at = panels.corner(unit);
      svg.image(at, size, rasters[unit]);
      svg.strokes({moved(coast, at)},
                  {.stroke = "#222", .stroke_width = size[0] < 150 ? 0.5 : 0.8});
      svg.rectangle(at, size, {.stroke = "#555", .stroke_width = 0.6});
      panels.draw_heading(svg, unit, share_of(unit));
      if (!view.has_degrees()) continue;
      if (panels.starts_row(unit)) view.draw_latitudes(svg, at, size);
      if (panels.is_in_last_row(unit)) view.draw_longitudes(svg, at, size);
    }
    const auto [width, height] = panels.size();
    const double tall = std::clamp(height - 40, 160.0, 340.0);
    const double bar = bands.draw_bar(svg, {corner[0] + margin + width + 20, corner[1] + 38}, tall,
                                      shortened(field_.units, 24));
    return {margin + width + 20 + bar, std::max(height + 18, tall + 50)};
  }

 private:
  static Strokes moved(Strokes lines, Pixel by) {
    for (std::vector<Pixel>& line : lines) {
      for (Pixel& point : line) point = {point[0] + by[0], point[1] + by[1]};
    }
    return lines;
  }

  std::string share_of(std::size_t unit) const {
    if (types_.shares.empty()) return "";
    const double share = types_.shares[unit];
    return share == 0 ? "no rows" : fmt::format("{:.1f}%", 100 * share);
  }

  Matrix<float> cells_of(std::size_t unit, const ColourBands& bands) const {
    Matrix<float> steps(field_.height(), field_.width());
    std::ranges::transform(values_.row(unit), steps.values().begin(),
                           [&](double value) { return static_cast<float>(bands.steps_of(value)); });
    return steps;
  }

  Raster greys_of(std::size_t unit) const {
    Raster raster = {{field_.height(), field_.width()}, {}};
    std::ranges::transform(values_.row(unit), raster.pixels.values().begin(), [&](double value) {
      const double share = std::isnan(value) ? 0 : share_along(value, least_, greatest_);
      return static_cast<std::uint8_t>(std::lround(255 * std::clamp(share, 0.0, 1.0)));
    });
    return raster;
  }

  // Fine enough for print. Contours would only darken a field whose cells are as small as pixels.
  std::vector<Raster> rasters_of(const FieldView& view, const ColourBands& bands, Pixel size,
                                 std::size_t threads) const {
    constexpr double fineness = 2;
    const auto width = static_cast<std::size_t>(fineness * size[0]);
    const auto height = static_cast<std::size_t>(fineness * size[1]);
    const bool has_lines = size[0] >= 100 && width >= 3 * field_.width();
    std::vector<Raster> rasters(values_.rows());
    parallel_for(rasters.size(), 1, threads, [&](std::size_t unit, std::size_t /*last*/) {
      std::vector<double> steps(values_.columns());
      std::ranges::transform(values_.row(unit), steps.begin(),
                             [&](double value) { return bands.steps_of(value); });
      rasters[unit] = bands.raster_of(view.resampled(steps, width, height), has_lines);
    });
    return rasters;
  }

  const Map& map_;
  const FieldTypes& types_;
  const Field& field_;
  Matrix<double> values_;
  bool anomaly_;
  double least_ = HUGE_VAL;
  double greatest_ = -HUGE_VAL;
};

// One under another. Returns the size that they took.
Pixel draw_planes(Svg& svg, Pixel corner, const Map& map, const FieldTypes& types,
                  const FieldsStyle& style, std::vector<std::string>& notes, std::size_t threads) {
  const Fields& fields = *map.preparation.fields;
  const std::vector<FieldPlane> planes = planes_to_draw(fields, style.shown, notes);
  Pixel size = {};
  for (const FieldPlane& plane : planes) {
    if (!style.coast.empty() && !FieldView(*plane.field).can_show_coast()) {
      notes.push_back(quote(plane.name()) + " has no latitudes and longitudes, so it has no coast");
    }
    if (planes.size() > 1) {
      size[1] += size[1] > 0 ? 44 : 24;
      svg.text({corner[0], corner[1] + size[1] - 8}, plane.heading(), {.size = 15, .bold = true});
    }
    const PlaneDrawing drawing(map, types, plane, style.anomaly);
    const Pixel at = {corner[0], corner[1] + size[1]};
    const Pixel own = fields.are_pictures() ? drawing.draw_pictures(svg, at)
                                            : drawing.draw_fields(svg, at, style.coast, threads);
    size = {std::max(size[0], own[0]), size[1] + own[1]};
  }
  return size;
}

std::string fields_title(const Fields& fields, const FieldsStyle& style) {
  std::vector<std::string> unused;
  const std::vector<FieldPlane> planes = planes_to_draw(fields, style.shown, unused);
  if (fields.are_pictures()) return style.anomaly ? "Each unit's anomaly" : "Each unit's picture";
  const std::string subject = planes.size() == 1 ? planes[0].heading() : "Fields";
  return subject + (style.anomaly ? ": the anomaly of each type" : ", by type");
}

}  // namespace

std::string fields_svg(const Map& map, const Table* table, const FieldsStyle& style,
                       std::vector<std::string>& notes, std::size_t threads) {
  const Fields& fields = fields_of_map(map, "the figure of fields");
  std::string advice = table != nullptr ? "The mean of each unit's rows" : "Each unit's prototype";
  if (style.anomaly) advice += table != nullptr ? ", less that of all" : ", less the mean of all";
  Sheet sheet(fields_title(fields, style), advice + ". Similar ones lie together.");
  const Pixel corner = {Sheet::corner[0], Sheet::corner[1] - 12};
  const Pixel size = draw_planes(sheet.svg(), corner, map, field_types(map, table, threads), style,
                                 notes, threads);
  sheet.picture_takes({size[0], size[1] - 12});
  return sheet.document();
}

std::string fields_element(const Map& map, const FieldTypes& types, const FieldsStyle& style,
                           std::vector<std::string>& notes, std::size_t threads) {
  Svg svg;
  const Pixel size = draw_planes(svg, {1, 1}, map, types, style, notes, threads);
  return svg.element({size[0] + 4, size[1] + 4});
}

}  // namespace tessom
