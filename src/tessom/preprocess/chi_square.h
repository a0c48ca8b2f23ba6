// The scaling of correspondence analysis, under which Euclidean distances are χ² distances.
// Counts become profiles, n_ij/(n_i·√(n_j/n)). Answers to K questions become rows of 0 and 1 that
// are divided by √(K·b_j), where b_j counts those who chose category j.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "tessom/core/matrix.h"
#include "tessom/core/samples.h"
#include "tessom/preprocess/preparation.h"
#include "tessom/preprocess/selection.h"
#include "tessom/table/table.h"

namespace tessom {

// A feature that is 0 in every row is marked as constant.
void learn_chi_square(const Table& table, Preparation& preparation);

// The same for rows that are not all at hand. The totals of two sets of rows add.
std::vector<double> feature_totals(const Table& table, Preparation preparation);
void learn_chi_square(const std::string& source, const std::function<std::vector<double>()>& count,
                      Preparation& preparation);

// How many individuals chose each pair of categories, from their prepared answers.
Matrix<double> burt_table(const Samples& answers);

// Replaces each row of answers by the mean of its categories' rows of `preparation.burt`.
void take_means_of_categories(const Preparation& preparation, Matrix<double>& answers);

// Scales each question's values to sum to 1. They become missing values where all are 0.
void take_shares_of_answers(const Preparation& preparation, std::span<double> values);

// A table of counts, made ready for correspondence analysis.
struct Contingency {
  Preparation preparation;         // It has the χ² scaling, and no constant feature.
  std::vector<double> row_shares;  // Of all the counts. A row that is set aside has 0.
};

// Sets aside, with a note, each row and column of zeros, and a last row or column of totals.
Contingency prepare_for_counts(const Table& table, Selection selection,
                               std::vector<std::string>& notes);

// In all the questions together. Every method holds a table of categories by categories.
inline constexpr std::size_t most_survey_categories = 2000;

// A survey's questions are the columns that the selection names or else, by default, those of a few
// whole numbers and those of text that recurs. The preparation has the χ² scaling, and no constant
// feature.
Preparation prepare_for_questions(const Table& table, Selection selection,
                                  std::vector<std::string>& notes);

}  // namespace tessom
