// The two ends of a training on partitions: a share of the rows, and the driver that asks them all.
#include "bindings.h"
#include "tessom/api/fit_shares.h"

namespace tessom::python {
namespace {

Message message_in(const nb::bytes& bytes) {
  return {bytes.c_str(), bytes.size()};
}

nb::bytes as_bytes(const Message& message) {
  return nb::bytes(message.data(), message.size());
}

std::vector<Message> messages_in(nb::handle list) {
  std::vector<Message> messages;
  for (const nb::handle each : list) messages.push_back(message_in(nb::cast<nb::bytes>(each)));
  return messages;
}

Table named(const Table* table, std::string source) {
  Table own = table ? *table : Table();
  own.source = std::move(source);
  return own;
}

class HeldShard {
 public:
  HeldShard(const Table* table, std::string source, std::size_t index, std::size_t threads)
      : table_(named(table, std::move(source))),
        shard_(table_, {.index = index, .threads = threads}) {}

  nb::bytes answer(const nb::bytes& question) {
    const Message message = message_in(question);
    return as_bytes(without_gil([&] { return shard_.answer(message); }));
  }

  nb::object totals(const nb::bytes& question) {
    const Message message = message_in(question);
    return to_array(without_gil([&] { return shard_.totals(message); }));
  }

 private:
  Table table_;
  Shard shard_;
};

// It borrows an object that has these three methods, and is called without the GIL.
class PythonShares final : public Shares {
 public:
  explicit PythonShares(nb::handle parts) : parts_(parts) {}

  std::vector<Message> gather(const Message& question) override {
    const nb::gil_scoped_acquire acquire;
    return messages_in(parts_.attr("gather")(as_bytes(question)));
  }

  std::vector<double> sum(const Message& question) override {
    const nb::gil_scoped_acquire acquire;
    const auto totals = nb::cast<nb::ndarray<const double, nb::ndim<1>, nb::c_contig>>(
        parts_.attr("sum")(as_bytes(question)));
    return {totals.data(), totals.data() + totals.size()};
  }

  std::optional<Message> finish(const Message& question) override {
    const nb::gil_scoped_acquire acquire;
    return message_in(nb::cast<nb::bytes>(parts_.attr("finish")(as_bytes(question))));
  }

 private:
  nb::handle parts_;
};

Fit fitted_on_shares(nb::handle parts, Job job, nb::handle show) {
  job.options.progress = progress_to(show);
  PythonShares shares(parts);
  return without_gil([&] { return fit_shares(shares, job.options, job.resources); });
}

nb::bytes finished(const nb::bytes& question, const nb::list& samples) {
  const Message message = message_in(question);
  const std::vector<Message> messages = messages_in(samples);
  return as_bytes(without_gil([&] { return finish_on_samples(message, messages); }));
}

}  // namespace

void bind_shares(nb::module_& module) {
  nb::class_<HeldShard>(module, "Shard")
      .def(nb::init<const Table*, std::string, std::size_t, std::size_t>(), nb::arg().none(),
           nb::arg(), nb::arg(), nb::arg())
      .def("answer", &HeldShard::answer)
      .def("totals", &HeldShard::totals);
  module.def("finish_on_samples", finished);
  module.def("fit_shares", fitted_on_shares, nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace tessom::python
