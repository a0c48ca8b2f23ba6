#include "training_job.h"

#include "print.h"
#include "process_group.h"
#include "tessom/api/within_memory.h"
#include "tessom/core/fail.h"

namespace tessom::cli {

Option TrainingJob::checkpoint_option() {
  return options::checkpoint_option(resources_.checkpoint);
}

void TrainingJob::check(const FitOptions& options, const std::vector<std::filesystem::path>& inputs,
                        const std::filesystem::path& model,
                        const std::filesystem::path& report) const {
  if (process_group()) {
    require_tallies(options, "be split among ranks");
    if (!report.empty()) fail("tessom-mpi writes no --report; give its model to `tessom report`");
  }
  const std::filesystem::path& checkpoint = resources_.checkpoint;
  if (checkpoint.empty()) return;
  require_tallies(options, "keep a --checkpoint");
  if (checkpoint == "-") fail("--checkpoint must name a file");
  if (is_same_output(checkpoint, model) || is_same_output(checkpoint, report)) {
    fail("--checkpoint needs a file of its own, but {} is also an output", checkpoint.string());
  }
  check_output(checkpoint, FileKind::checkpoint, inputs, false);
}

const Table& TrainingJob::read(const DataInput& data) {
  resources_.memory = data.memory();
  own_ = data.read();
  if (!process_group()) return own_;
  shares_ = process_group()->shares(
      own_, {process_group()->rank(), resources_.memory, data.options.threads});
  other_ = schema_of(*shares_);
  print_notes(other_->notes);
  return *other_;
}

Fit TrainingJob::fit(const FitOptions& options) {
  return shares_ ? fit_shares(*shares_, options, resources_)
                 : fit_within(own_, options, resources_);
}

const Table& TrainingJob::rows_to_report(const Map& map, std::vector<std::string>& notes) {
  other_ = subsample(map, own_, resources_.memory);
  if (!other_) return own_;
  notes.push_back(fmt::format("the report is of a sample of {} of the {} rows, to fit in --memory",
                              other_->rows, own_.rows));
  print_notes({notes.back()});
  return *other_;
}

}  // namespace tessom::cli
