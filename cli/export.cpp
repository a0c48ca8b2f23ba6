#include "tessom/api/export.h"

#include "command.h"
#include "inputs.h"
#include "print.h"

namespace tessom::cli {
namespace {

class Export final : public Command {
 public:
  About about() const override {
    return {"export", "Write a map's prototypes, in the data's own units",
            "  tessom export countries.som -o prototypes.csv"};
  }

  std::vector<Group> groups() override {
    return {{"Options",
             {model_.argument(),
              path_option(
                  "output",
                  ".csv, .npy, .geojson, SOM_PAK's .cod, or ESOM's .wts or .umx (the U-matrix). "
                  "Default: CSV on standard output",
                  output_),
              json_option(json_)}}};
  }

  void run() override {
    check_output(output_, FileKind::results, {model_.path}, json_);
    print_notes(export_map(model_.read(), output_));
    print_written(output_, json_);
  }

 private:
  ModelInput model_;
  std::filesystem::path output_ = "-";
  bool json_ = false;
};

const Listed<Export> export_command(50);

}  // namespace
}  // namespace tessom::cli
