// What distance means on a map. Each map owns one geometry, which starts and moves its prototypes,
// finds the nearest of them, measures between them, and saves itself.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tessom/core/json.h"
#include "tessom/dataset/dataset.h"
#include "tessom/geo/barriers.h"
#include "tessom/geo/region_file.h"
#include "tessom/geometry/point_distance.h"
#include "tessom/geometry/straight_distances.h"
#include "tessom/search/placer.h"
#include "tessom/train/observer.h"
#include "tessom/train/training.h"

namespace tessom {

struct Trained {
  Points prototypes;
  std::vector<std::string> notes = {};
  std::optional<std::size_t> moved_rows = {};  // If the geometry has places where no row may be.
};

// Some rows and all the prototypes, on the same axes.
struct Cloud {
  Matrix<float> rows;
  Matrix<float> prototypes;
};

struct Setup {
  Preparation preparation;
  std::shared_ptr<const Geometry> geometry;
  std::optional<Preparation> target = {};
};

struct GeometryOptions {
  const Selection& selection;
  Metric metric;
  const std::variant<RegionFiles, Regions>& regions;
  bool has_start;  // Then constant columns stay.
  std::size_t threads = 0;
};

// What a geometry says of itself before there are rows to set it up on.
struct GeometryKind {
  // The plain map that is trained in the same way, and that a comparison sets beside it.
  struct PlainTwin {
    std::string_view own_name;
    std::vector<std::string> options_left_out;  // By their ids.
    Scaling scaling;
    Rule rule;
    Init init;
  };

  // Chooses and scales the features as the geometry needs them.
  Setup (*set_up)(Dataset& rows, const GeometryOptions& options, std::vector<std::string>& notes);
  std::string_view noun;  // This and the next are for messages.
  std::string_view map_noun;
  bool has_means;  // Whether a prototype is a mean of prepared rows, so that tallies add up.
  bool takes_any_scaling;  // Otherwise it fixes the features' units.
  std::size_t most_default_units;
  std::optional<PlainTwin> plain_twin = {};
  bool takes_layers = false;  // And so a target, as one more.
};

// It never changes, so maps and threads may share one.
class Geometry {
 public:
  virtual ~Geometry() = default;

  // "euclidean", "shortest path".
  virtual std::string_view name() const = 0;
  // What it holds besides its name, such as "3 polygons; planar".
  virtual std::string summary() const { return {}; }
  virtual const GeometryKind& kind() const = 0;
  bool has_means() const { return kind().has_means; }
  virtual Training with_defaults(const Training& training, const Lattice& lattice, std::size_t rows,
                                 std::size_t columns) const = 0;

  // Adds to prepared rows what else it needs of their table.
  virtual void complete(const Table& /*table*/, Prepared& /*rows*/) const {}
  // From the data's own units.
  virtual Points points_at(const Matrix<double>& values, const Preparation& preparation) const = 0;
  virtual Trained train(Dataset& rows, const Lattice& lattice, const Training& training,
                        std::optional<Points> start, const Observer& observer,
                        std::size_t first_epoch) const = 0;

  // The notes are those on the rows that it moved or could not place.
  virtual Placement place(PointsView prototypes, const Prepared& rows, bool with_runners_up,
                          std::size_t threads) const = 0;
  // Nothing if the geometry must have all the rows at once.
  virtual std::optional<Placer> placer(PointsView /*prototypes*/, const Workload& /*workload*/,
                                       bool /*with_distances*/, std::size_t /*threads*/) const {
    return {};
  }
  // From every row to every prototype.
  virtual Matrix<double> distances(PointsView prototypes, const Prepared& rows,
                                   std::size_t threads) const = 0;
  // From the rows that start at `first` to each unit of their lists, end to end. Each is the square
  // of a length that adds up along a line, or NaN where there is no path.
  virtual std::vector<double> squares_to(PointsView prototypes, const Prepared& rows,
                                         std::size_t first, UnitLists units,
                                         std::size_t threads) const = 0;
  // NaN where no path joins a pair.
  virtual std::vector<double> between(PointsView prototypes,
                                      const std::vector<Link>& pairs) const = 0;

  // The measures of quality take straight distances. Where place() does not, there is a second MSE.
  virtual std::unique_ptr<StraightDistances> straight(PointsView prototypes, const Prepared& rows,
                                                      std::size_t threads) const = 0;
  // Then a straight line is a great circle, which no metric gives.
  virtual bool is_on_globe() const { return false; }
  virtual std::optional<double> straight_mse(PointsView /*prototypes*/, const Prepared& /*rows*/,
                                             std::size_t /*threads*/) const {
    return {};
  }

  // Clusters are found in a Euclidean space. The chosen rows first get coordinates. Their ties are
  // then jittered and their missing values filled in, and make_euclidean() puts each in that space.
  virtual Cloud cloud(PointsView prototypes, const Prepared& rows,
                      std::span<const std::size_t> chosen, std::size_t /*threads*/) const {
    return {rows_at(rows.values, chosen), prototypes.values};
  }
  // How many coordinates cloud() gives at most, for prototypes of this many columns.
  virtual std::size_t cloud_columns(std::size_t columns) const { return columns; }
  virtual std::size_t euclidean_dimensions(std::size_t columns) const { return columns; }
  virtual void make_euclidean(std::span<double> point) const = 0;

  // How many of these points, in the data's own units, lie where no prototype may.
  virtual std::size_t forbidden_among(const Matrix<double>& /*values*/) const { return 0; }
  // For the figure of a coast.
  virtual const Barriers* coast() const { return nullptr; }
  // Adds to a model's description what load_geometry() needs.
  virtual void save(PointsView /*prototypes*/, Json& /*description*/) const {}
};

// For rows and prototypes that are vectors of the same columns.
std::unique_ptr<StraightDistances> dense_distances(const PointDistance& distance,
                                                   const Prototypes& prototypes,
                                                   const Prepared& rows);

std::unique_ptr<StraightDistances> sparse_distances(const Search& search,
                                                    const Prototypes& prototypes,
                                                    const Prepared& rows);
// One that also takes sparse rows, if the preparation is of such.
std::shared_ptr<const Geometry> vector_geometry(Metric metric, const Preparation& preparation);

// The one place where the options choose a geometry.
const GeometryKind& choose_geometry(const std::variant<RegionFiles, Regions>& regions,
                                    bool is_precomputed);
extern const GeometryKind vector_kind;

// Sets `prototypes.exact` if the description has it.
std::shared_ptr<const Geometry> load_geometry(const Json& description,
                                              const Preparation& preparation, Metric metric,
                                              Points& prototypes);

}  // namespace tessom
