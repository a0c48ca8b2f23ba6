
#include "command.h"
#include "inputs.h"
#include "print.h"
#include "report_output.h"

namespace tessom::cli {
namespace {

class ReportOnRows final : public Command {
 public:
  About about() const override {
    return {"report", "Explain a table's rows on a map, in one HTML file",
            "  tessom report countries_2000.som countries_2019.csv -o countries_2019.html"};
  }

  std::vector<Group> groups() override {
    return {{"Options",
             {model_.argument(), data_.argument(),
              required(path_option("output", "An .html file, or - for standard output", output_)),
              clusters_option(clusters_, "the model's, or auto if it has none"), json_option(json_),
              threads_option(data_.options.threads)}},
            reading_group(data_.options)};
  }

  void run() override {
    check_report_path(output_);
    check_output(output_, FileKind::report, {model_.path, data_.path}, json_);
    Map map = model_.read();
    check_report_size(map.lattice.units());
    const Table table = data_.read_for(map);
    std::vector<std::string> notes;
    if (clusters_ || map.clusters.empty()) {
      notes = set_clusters(map, table, clusters_.value_or(ClusterCount()), data_.options.threads);
      if (!clusters_) notes.emplace_back("the model has no clusters, so they are from these rows");
    }
    print_notes(notes);
    const Report made =
        write_report(map, table, output_, report_options(notes, data_.options.threads));
    announce(made, output_);
    print_notes(made.notes);
    if (!json_) return;
    JsonObject json = {{"output", output_.string()}, {"clusters", cluster_count(map.clusters)}};
    add_stability(made, json);
    print_json(json);
  }

 private:
  ModelInput model_;
  DataInput data_;
  std::filesystem::path output_;
  std::optional<ClusterCount> clusters_;
  bool json_ = false;
};

const Listed<ReportOnRows> report_command(15);

}  // namespace

ReportOptions report_options(std::vector<std::string> notes, std::size_t threads) {
  ReportOptions options = {typed_arguments(), std::move(notes), threads, as_flag};
  options.command.insert(options.command.begin(), "tessom");
  return options;
}

void announce(const Report& made, const std::filesystem::path& path) {
  print_message(summary_line("finding", made.headline));
  const std::string holds =
      "holds the features" +
      (made.labels.empty() ? " and no other column" : " and " + abridged(made.labels, 40));
  print_message(summary_line("report", path == "-" ? holds : path.string() + "; " + holds));
}

void add_stability(const Report& made, JsonObject& json) {
  json["stable_clusters"] = made.stable_clusters;
  json["resample_agreement"] = made.agreement;
}

}  // namespace tessom::cli
