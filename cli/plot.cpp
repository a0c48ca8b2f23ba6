#include "command.h"
#include "inputs.h"
#include "print.h"
#include "tessom/api/figures.h"
#include "tessom/core/fail.h"
#include "tessom/core/output.h"
#include "tessom/table/names.h"

namespace tessom::cli {
namespace {

class Plot final : public Command {
 public:
  About about() const override {
    return {"plot", "Draw a map as an SVG picture",
            "  tessom plot umatrix countries.som countries.csv -o umatrix.svg\n"
            "  tessom plot components countries.som --features gini,fertility -o two.svg"};
  }

  std::vector<Group> groups() override {
    return {
        {"Options",
         {required(choice_option<Figure>("KIND", "The figure to draw", figure_)), model_.argument(),
          path_option("DATA", "Rows to show. hits, labels, training and animation need them",
                      data_.path),
          required(path_option("output", "An .svg file, or - for standard output", output_)),
          columns_option("features", "For components: the features to draw", features_,
                         "all, up to 64"),
          column_option("label", "For labels: the column to show", label_),
          clusters_option(clusters_, "the model's. Others are found from DATA"), json_option(json_),
          threads_option(data_.options.threads)}},
        reading_group(data_.options)};
  }

  void run() override {
    check_request();
    check_figure_output(output_, {model_.path, data_.path}, json_);
    Map map = model_.read();
    Output output(output_, FileKind::figure);
    if (!label_.empty()) data_.options.spelled = {label_};
    const std::optional<Table> table =
        data_.path.empty() ? std::nullopt : std::optional(data_.read_for(map));
    if (table && (clusters_ || (figure_ == Figure::clusters && map.clusters.empty()))) {
      print_notes(
          set_clusters(map, *table, clusters_.value_or(ClusterCount()), data_.options.threads));
    }
    if (const auto column = table ? ColumnFinder(*table).find(label_) : std::nullopt) {
      map.preparation.labels.push_back(table->columns[*column].name);
    }
    std::vector<std::string> notes;
    output.write(figure_svg(map, table ? &*table : nullptr,
                            {figure_, features_, label_, data_.options.threads}, notes));
    output.commit();
    print_notes(notes);
    print_written(output_, json_);
  }

 private:
  void check_request() const {
    check({figure_, features_, label_}, !data_.path.empty());
    if (data_.path.empty() && clusters_) fail("--clusters needs DATA, after the model");
    if (figure_ == Figure::clusters && clusters_ && *clusters_ == no_clusters) {
      fail("--clusters none leaves no clusters to draw");
    }
  }

  Figure figure_ = Figure::umatrix;
  ModelInput model_;
  DataInput data_;
  std::filesystem::path output_;
  std::vector<std::string> features_;
  std::string label_;
  std::optional<ClusterCount> clusters_;
  bool json_ = false;
};

const Listed<Plot> plot_command(60);

}  // namespace
}  // namespace tessom::cli
