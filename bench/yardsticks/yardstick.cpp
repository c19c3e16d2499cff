#include "bench/yardsticks/yardstick.h"

#include "bench/yardsticks/all_cores.h"

namespace weft::bench {
namespace {

struct Entry {
  std::string_view workload;
  std::string_view kernel;
  void (*run)(const Launch&);
};

std::vector<Entry>& registry() {
  static std::vector<Entry> entries;
  return entries;
}

class YardstickDevice final : public Device {
 public:
  void build(std::string_view /*source*/) override {}

  Memory allocate(size_t bytes, Access /*access*/) override {
    buffers_.push_back(pages_.emplace_back(allocatePages(bytes)).get());
    return {buffers_.size() - 1, bytes};
  }

  Memory createImage(int /*width*/, int /*height*/, std::span<const std::byte> /*pixels*/) override {
    throw Unsupported("yardsticks have no images");
  }

  void write(Memory memory, std::span<const std::byte> from) override {
    std::memcpy(buffers_[memory.index], from.data(), from.size());
  }

  void read(Memory memory, std::span<std::byte> into) override {
    std::memcpy(into.data(), buffers_[memory.index], into.size());
  }

  void fill(Memory memory, std::byte value) override { std::fill_n(buffers_[memory.index], memory.bytes, value); }

  void launch(std::string_view kernel, Range global, Range local, std::span<const Argument> arguments) override {
    const auto found = std::ranges::find(registry(), kernel, &Entry::kernel);
    if (found == registry().end()) {
      throw Unsupported("there is no yardstick for " + std::string(kernel));
    }
    found->run(Launch(global, local, arguments, buffers_));
  }

  void finish() override {}

 private:
  std::vector<Pages> pages_;
  std::vector<std::byte*> buffers_;
};

}  // namespace

Yardstick::Yardstick(std::string_view workload, std::string_view kernel, void (*run)(const Launch&)) {
  registry().push_back({workload, kernel, run});
}

bool hasYardstick(std::string_view workload) { return std::ranges::count(registry(), workload, &Entry::workload) > 0; }

std::unique_ptr<Device> openYardstickDevice() { return std::make_unique<YardstickDevice>(); }

}  // namespace weft::bench
