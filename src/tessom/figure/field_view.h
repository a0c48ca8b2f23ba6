// Where one plane of a field is drawn in a panel: north is up, and east is to the right.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "tessom/core/matrix.h"
#include "tessom/figure/svg.h"
#include "tessom/geo/regions.h"
#include "tessom/table/grid_geometry.h"

namespace tessom {

class FieldView {
 public:
  // It borrows the field.
  explicit FieldView(const Field& field);

  double aspect() const;
  bool has_degrees() const;
  bool can_show_coast() const { return has_degrees() || !field_->latitudes.empty(); }

  // The plane at so many pixels, interpolated. It is NaN where the nearest cell is.
  Matrix<float> resampled(std::span<const double> plane, std::size_t width,
                          std::size_t height) const;

  // The polygons' edges within a panel of this size, from its corner.
  Strokes coast_in(const std::vector<Polygon>& land, Pixel size) const;

  // Latitudes to the left of a panel, or longitudes under it.
  void draw_latitudes(Svg& svg, Pixel corner, Pixel size) const;
  void draw_longitudes(Svg& svg, Pixel corner, Pixel size) const;

 private:
  const Field* field_;
  AxisLayout across_;
  AxisLayout up_;
};

}  // namespace tessom
