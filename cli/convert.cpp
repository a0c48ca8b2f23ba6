#include "command.h"
#include "inputs.h"
#include "print.h"
#include "tessom/table/names.h"
#include "tessom/table/write.h"

namespace tessom::cli {
namespace {

class Convert final : public Command {
 public:
  About about() const override {
    return {"convert", "Write a table as clean CSV, or for another tool",
            "  tessom convert countries.csv -o countries.lrn"};
  }

  std::vector<Group> groups() override {
    return {
        {"Options",
         {data_.argument(),
          path_option("output",
                      ".csv, .npy, SOM_PAK's .dat or ESOM's .lrn. Default: CSV on standard output",
                      output_),
          columns_option("label", "Numeric columns that are labels, and keep their spelling",
                         data_.options.spelled),
          json_option(json_), threads_option(data_.options.threads)}},
        reading_group(data_.options)};
  }

  void run() override {
    check_output(output_, FileKind::table, {data_.path}, json_);
    Table table = data_.read();
    for (const std::size_t column :
         ColumnFinder(table).find_all(data_.options.spelled, "--label")) {
      table.columns[column].role = Role::label;
    }
    print_notes(write_table(table, output_));
    print_written(output_, json_);
  }

 private:
  DataInput data_;
  std::filesystem::path output_ = "-";
  bool json_ = false;
};

const Listed<Convert> convert_command(70);

}  // namespace
}  // namespace tessom::cli
