#include <set>

#include "support/checks.h"
#include "tessom/lattice/graph.h"
#include "tessom/options/compare_arguments.h"
#include "tessom/options/fit_arguments.h"
#include "tessom/options/groups.h"

namespace tessom::options {
namespace {

FitOptions fit_options(const Values& values) {
  FitArguments arguments;
  take(values, arguments.groups());
  return arguments.options();
}

TEST(Schema, PutsEachValueInItsField) {
  const FitOptions options = fit_options({{"epochs", {"7"}},
                                          {"sigma", {"3:0.5"}},
                                          {"metric", {"Cosine"}},
                                          {"log", {"a"}},
                                          {"log", {"b"}},
                                          {"cofactor", {"5"}},
                                          {"size", {"4x3"}}});
  EXPECT_EQ(options.training.epochs, 7U);
  EXPECT_EQ(schedule_text(options.training.sigma.value_or(Schedule{})), "3:0.5");
  EXPECT_EQ(options.training.metric, Metric::cosine);
  EXPECT_EQ(options.columns.log, (std::vector<std::string>{"a", "b"}));
  EXPECT_EQ(options.columns.cofactor, 5);
  EXPECT_EQ(options.units_asked_for(), 12U);
}

TEST(Schema, RefusesAValueOfTheWrongTypeByItsId) {
  FitArguments arguments;
  std::set<std::string> ids;
  for (const Group& group : arguments.groups()) {
    for (const Option& option : group.options) {
      EXPECT_TRUE(ids.insert(option.id).second) << option.id;
      if (std::set{Type::count, Type::number, Type::choice, Type::size, Type::schedule}.contains(
              option.type)) {
        EXPECT_TRUE(test::fails_with(option_name(option.id), [&] { option.take({"nonsense"}); }));
      }
    }
  }
  EXPECT_TRUE(test::fails_with("⟦colour⟧ is not an option", [] {
    fit_options({{"colour", {"red"}}});
  }));
}

TEST(Schema, TakesAnObjectInPlaceOfAFile) {
  const auto triangle = std::make_shared<Object>(graph({{0, 1}, {1, 2}, {0, 2}}));
  FitArguments arguments;
  take({{"lattice", {"mine", triangle}}}, arguments.groups());
  EXPECT_EQ(arguments.options().units_asked_for(), 3U);
  EXPECT_TRUE(arguments.files().empty());
}

TEST(Schema, MakesACandidateOfEachCombination) {
  CompareArguments arguments;
  take({{"epochs", {"5,10"}}, {"kernel", {"gaussian,bubble"}}, {"log", {"a,b"}}, {"folds", {"3"}}},
       arguments.groups());
  const std::vector<Candidate> all = arguments.candidates();
  ASSERT_EQ(all.size(), 4U);
  EXPECT_EQ(all[3].name, "epochs 10 bubble");
  EXPECT_EQ(all[3].options.training.epochs, 10U);
  EXPECT_EQ(all[3].options.training.kernel, Kernel::bubble);
  EXPECT_EQ(all[0].options.columns.log, all[3].options.columns.log);
  EXPECT_EQ(arguments.options.folds, 3U);
}

TEST(Diagnostics, AreWrittenInTheFrontEndsStyle) {
  const OptionStyle style = [](std::string_view id, std::string_view value) {
    return "<" + std::string(id) + "|" + std::string(value) + ">";
  };
  EXPECT_EQ(styled("⟦spread⟧ needs ⟦rule=growing⟧.", style), "<spread|> needs <rule|growing>.");
  EXPECT_EQ(styled("⟧ and ⟦ alone", style), "⟧ and ⟦ alone");
  EXPECT_EQ(styled("⟦size⟧", {}), "⟦size⟧");
}

}  // namespace
}  // namespace tessom::options
