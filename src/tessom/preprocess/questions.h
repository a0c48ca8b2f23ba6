// Which columns of a survey are its questions.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tessom/preprocess/selection.h"

namespace tessom {

// In all the questions together. Every method holds a table of categories by categories.
inline constexpr std::size_t most_survey_categories = 2000;

// Those that the selection names or else, by default, the columns of a few whole numbers and those
// of text that recurs. The preparation has the χ² scaling, and no constant feature.
Preparation prepare_for_questions(const Table& table, Selection selection,
                                  std::vector<std::string>& notes);

}  // namespace tessom
