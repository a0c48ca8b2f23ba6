// A batch of rows, on their way to their sketches.
#if defined(TESSOM_SEARCH_SKETCHED_ROWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSOM_SEARCH_SKETCHED_ROWS_INL_H
#undef TESSOM_SEARCH_SKETCHED_ROWS_INL_H
#else
#define TESSOM_SEARCH_SKETCHED_ROWS_INL_H
#endif

#include "tessom/search/codes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {

inline constexpr std::size_t batch_rows = 24;

class SketchedRows {
 public:
  struct Row : RowSketch {
    std::span<const float> given;
    std::span<const float> values;  // The same, or its direction.
  };

  explicit SketchedRows(const Screen& screen)
      : screen_(screen),
        axes_(screen.axes.rows() * panel_width),
        directions_(screen.is_angle ? batch_rows : 0, screen.origin.size()),
        vector_(1, whole_panels(screen.terms())),
        codes_(batch_rows, vector_.columns()),
        sketches_(batch_rows, axes_ + panel_width),
        sketch_codes_(batch_rows, sketches_.columns()) {}

  const Row& operator[](std::size_t i) const { return rows_[i]; }
  const Matrix<std::int16_t>& codes() const { return axes_ > 0 ? sketch_codes_ : codes_; }

  // The most that rounding takes from a product of sketches, as a share of their lengths' product.
  float margin() const {
    if (axes_ == 0) return 2.1F * code_error(screen_.terms());
    return 1.2F * (code_error(screen_.terms()) + screen_.axes_error) + 2.1F * code_error(axes_ + 1);
  }

  // Returns how many sketches it had to make.
  std::size_t fill(const Samples& samples, std::span<const std::size_t> rows) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows_[i].given = samples.row(rows[i]);
      rows_[i].values = screen_.is_angle ? direction(i, rows_[i].given) : rows_[i].given;
    }
    KeptSketches* const kept = screen_.kept;
    const auto is_kept = [&](std::size_t row) {
      return kept != nullptr && kept->rows[row].scale > 0;
    };
    if (std::ranges::all_of(rows, is_kept)) {
      for (std::size_t i = 0; const std::size_t row : rows) {
        std::ranges::copy(kept->codes.row(row), sketch_codes_.row(i).begin());
        static_cast<RowSketch&>(rows_[i++]) = kept->rows[row];
      }
      return 0;
    }
    for (std::size_t i = 0; i < rows.size(); ++i) encode_row(i);
    if (axes_ > 0) sketch(rows.size());
    for (std::size_t i = 0; kept != nullptr && i < rows.size(); ++i) {
      std::copy_n(sketch_codes_.row(i).begin(), kept->codes.columns(),
                  kept->codes.row(rows[i]).begin());
      kept->rows[rows[i]] = static_cast<const RowSketch&>(rows_[i]);
    }
    return rows.size();
  }

 private:
  std::span<const float> direction(std::size_t i, std::span<const float> row) {
    std::ranges::copy(row, vector_.values().begin());
    const float scale = 1 / length_of(vector_.values());
    float* const to = directions_.row(i).data();
    for (std::size_t k = 0; k < row.size(); ++k) to[k] = scale * row[k];
    return directions_.row(i);
  }

  void encode_row(std::size_t i) {
    const std::span<const float> row = rows_[i].values;
    const std::size_t columns = row.size();
    float* const y = vector_.values().data();
    const float* const origin = screen_.origin.data();
    for (std::size_t k = 0; k < columns; ++k) y[k] = row[k] - origin[k];
    float known_length = 0;
    if (screen_.masked) {
      std::fill_n(y + columns, columns, 0.0F);
      for (std::size_t k = 0; k < columns; ++k) y[k] = std::isnan(y[k]) ? 0 : y[k];
      known_length = length_of(vector_.values().first(whole_panels(columns)));
      const float weight = screen_.missing_weight;
      for (std::size_t k = 0; k < columns; ++k) y[columns + k] = std::isnan(row[k]) ? weight : 0;
    }
    const float length = encode(vector_.values(), codes_.row(i).data());
    if (!screen_.masked) known_length = length;
    static_cast<RowSketch&>(rows_[i]) = {known_length * known_length - least_square,
                                         length / (code_length * code_length), length, length};
  }

  // The rest is rounded up, which only lowers the bounds.
  void sketch(std::size_t rows) {
    const Floats scale = hn::Set(floats, 1 / (code_length * code_length));
    multiply(codes_, rows, screen_.axes,
             [&](std::size_t i, std::size_t axis, Floats products)
                 HWY_ATTR { hn::StoreU(hn::Mul(products, scale), floats, &sketches_(i, axis)); });
    const float whole = 1 + code_error(screen_.terms());
    for (std::size_t i = 0; i < rows; ++i) {
      const float along = length_of(sketches_.row(i).first(axes_));
      sketches_(i, axes_) =
          std::sqrt(std::max(0.0F, whole * whole - (1 - screen_.axes_error) * along * along));
      rows_[i].along *= along;
      rows_[i].rest *= sketches_(i, axes_);
      rows_[i].scale *= encode(sketches_.row(i), sketch_codes_.row(i).data());
    }
  }

  const Screen& screen_;
  std::size_t axes_;
  Row rows_[batch_rows];
  Matrix<float> directions_;
  Matrix<float> vector_;
  Matrix<std::int16_t> codes_;
  Matrix<float> sketches_;
  Matrix<std::int16_t> sketch_codes_;
};

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
