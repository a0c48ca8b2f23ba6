#include "tessom/fit/categories.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/dataset/local_dataset.h"
#include "tessom/fit/lattice_choice.h"
#include "tessom/preprocess/chi_square.h"
#include "tessom/search/nearest.h"
#include "tessom/train/paired.h"
#include "tessom/train/train.h"

namespace tessom {
namespace {

// A map of categories is read by what shares a unit, so it has few by default. On fewer than the
// least, the last neighbourhood would blur a small table into one lump.
constexpr std::size_t least_side_for_items = 4;
constexpr std::size_t most_side_for_items = 10;
constexpr std::size_t paired_steps_per_unit = 200;

bool is_paired(Method method) {
  return method != Method::kacm && method != Method::kacm1;
}

void check_for_method(Method method, const FitOptions& options) {
  const auto refuse_if = [&](bool is_given, std::string_view option, std::string_view reason) {
    if (is_given) fail("⟦method={}⟧ takes no {}, since {}", name_of(method), option, reason);
  };
  constexpr std::string_view own_distance = "it measures χ² distances";
  const Selection& columns = options.columns;
  const Training& training = options.training;
  const Scaling scaling = columns.scaling.value_or(Scaling::automatic);
  refuse_if(scaling != Scaling::automatic && scaling != Scaling::chi_square, "⟦scale⟧",
            own_distance);
  refuse_if(!columns.asinh.empty(), "⟦asinh⟧", own_distance);
  refuse_if(!columns.logicle.empty(), "⟦logicle⟧", own_distance);
  refuse_if(!columns.layers.empty(), "⟦layer⟧", own_distance);
  refuse_if(!columns.log.empty(), "⟦log⟧", own_distance);
  refuse_if(!columns.column_weights.empty(), "⟦column-weights⟧", own_distance);
  refuse_if(training.metric != Metric::euclidean, "⟦metric⟧", own_distance);
  refuse_if(!options.geometry().takes_any_scaling, options.geometry().noun, own_distance);
  refuse_if(options.start.has_value(), "starting file", "the table sets the prototypes' space");
  refuse_if(training.refine == true, "⟦refine=on⟧", "it follows its published rule");
  refuse_if(training.quick == true, "⟦quick=on⟧", "it follows its published rule");
  refuse_if(training.rule == Rule::growing, "⟦rule=growing⟧", "it needs a fixed lattice");
  refuse_if(training.rule == Rule::batch && is_paired(method), "⟦rule=batch⟧",
            "it meets rows and columns in turn, by the online rule");
}

Lattice lattice_for_items(const FitOptions& options, const Samples& samples,
                          std::vector<std::string>& notes) {
  const auto* const request = std::get_if<LatticeRequest>(&options.lattice);
  if (request == nullptr || !request->size.empty() ||
      samples.rows() >= std::max(samples.columns(), least_side_for_items * least_side_for_items)) {
    LocalDataset rows(samples);
    return chosen_lattice(options, rows, most_side_for_items * most_side_for_items, notes);
  }
  const double units = 5 * std::sqrt(static_cast<double>(samples.columns()));
  const std::size_t side = std::clamp(static_cast<std::size_t>(std::sqrt(units)),
                                      least_side_for_items, most_side_for_items);
  return requested_lattice({request->kind, {side * side}, request->wrap}, notes);
}

// Each entry over K·√(b_j·b_l). These are also the products of the corrected 0/1 table's columns.
template <class Number>
Matrix<Number> corrected(const Matrix<double>& burt, const std::vector<Feature>& features) {
  Matrix<Number> result(burt.rows(), burt.columns());
  for (std::size_t j = 0; j < burt.rows(); ++j) {
    for (std::size_t l = 0; l < burt.columns(); ++l) {
      result(j, l) = static_cast<Number>(burt(j, l) / features[j].divisor / features[l].divisor);
    }
  }
  return result;
}

// For each category, the mean of its individuals' rows, over those who answered each question.
Matrix<float> means_of_individuals(Matrix<double> burt, const Preparation& preparation) {
  Matrix<float> means(burt.rows(), burt.columns());
  for (std::size_t j = 0; j < burt.rows(); ++j) {
    take_shares_of_answers(preparation, burt.row(j));
    for (std::size_t l = 0; l < burt.columns(); ++l) {
      means(j, l) = static_cast<float>(burt(j, l) / preparation.features[l].divisor);
    }
  }
  return means;
}

Fit fit_paired(const Samples& rows, const Pairing& pairing, Preparation preparation,
               const FitOptions& options) {
  std::vector<std::string> notes;
  Lattice lattice = lattice_for_items(options, rows, notes);
  Training training = options.training;
  training.rule = Rule::online;
  if (!training.epochs && !training.steps) {
    training.steps = std::max(paired_steps_per_unit * lattice.units(), 2 * rows.rows());
  }
  training = with_defaults(training, lattice, rows.rows());
  PairedMap trained = train_paired(rows, pairing, lattice, training, options.progress);
  Map map = {std::move(lattice), std::move(trained.prototypes), std::move(preparation), training};
  map.categories = {options.method.value(), std::move(trained.units_of_columns)};
  return {std::move(map), std::move(notes)};
}

// An ordinary map of `rows`, on which the categories are then placed.
Fit fit_and_place(const Samples& rows, const Matrix<float>& categories, Preparation preparation,
                  const FitOptions& options) {
  std::vector<std::string> notes;
  Lattice lattice = lattice_for_items(options, rows, notes);
  Training training = options.training;
  training.refine = false;
  training = with_defaults(training, lattice, rows.rows());
  Prototypes prototypes = train(rows, lattice, training, {}, options.progress);
  std::vector<Unit> units = nearest(Samples(categories), prototypes, {.threads = training.threads});
  Map map = {std::move(lattice), std::move(prototypes), std::move(preparation), training};
  map.categories = {options.method.value(), std::move(units)};
  return {std::move(map), std::move(notes)};
}

Fit fit_counts(const Prepared& rows, const std::vector<double>& row_shares, Preparation preparation,
               const FitOptions& options) {
  std::vector<double> takes_part = row_shares;
  for (double& share : takes_part) share = share > 0 ? 1 : 0;
  if (std::ranges::count(takes_part, 0) == 0) takes_part.clear();
  std::vector<double> column_shares;
  for (const Feature& feature : preparation.features) column_shares.push_back(feature.centre);
  const Samples profiles(rows.values, takes_part);
  return fit_paired(profiles, korresp_pairing(profiles, row_shares, column_shares),
                    std::move(preparation), options);
}

Fit fit_answers(const Samples& answers, Preparation preparation, const FitOptions& options) {
  Matrix<double> burt = burt_table(answers);
  if (is_paired(options.method.value())) {
    Matrix<double> products = corrected<double>(burt, preparation.features);
    const Pairing pairing =
        options.method == Method::kdisj
            ? kdisj_pairing(std::move(products))
            : strict_kdisj_pairing(answers, std::move(products), options.training.seed);
    return fit_paired(answers, pairing, std::move(preparation), options);
  }
  if (options.method == Method::kacm1) {
    const Matrix<float> categories = means_of_individuals(std::move(burt), preparation);
    return fit_and_place(answers, categories, std::move(preparation), options);
  }
  const Matrix<float> categories = corrected<float>(burt, preparation.features);
  preparation.burt = std::move(burt);
  return fit_and_place(Samples(categories), categories, std::move(preparation), options);
}

}  // namespace

CategoryMethod::CategoryMethod(const FitOptions& options) : options_(&options) {
  check_for_method(options.method.value(), options);
}

Setup CategoryMethod::set_up(const Table& table, std::vector<std::string>& notes) {
  const auto geometry = vector_geometry(Metric::euclidean);
  if (options_->method != Method::korresp) {
    return {prepare_for_questions(table, options_->columns, notes), geometry};
  }
  Contingency counts = prepare_for_counts(table, options_->columns, notes);
  row_shares_ = std::move(counts.row_shares);
  return {std::move(counts.preparation), geometry};
}

Fit CategoryMethod::train(Dataset& rows, Preparation preparation) const {
  return options_->method == Method::korresp
             ? fit_counts(rows.rows(), row_shares_, std::move(preparation), *options_)
             : fit_answers(rows.samples(), std::move(preparation), *options_);
}

}  // namespace tessom
