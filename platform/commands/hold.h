#pragma once

#include <boost/container/small_vector.hpp>

#include "platform/commands/work.h"
#include "platform/memory/memory.h"

namespace weft::platform {

/// All that mapping, unmapping and migrating have to do: keep memory alive for the commands before them, which may use
/// it through a mapped pointer.
class Hold final : public Work {
 public:
  using Memories = boost::container::small_vector<Ref<Memory>, 1>;

  explicit Hold(Memories memories) : memories_(std::move(memories)) {}
  static std::unique_ptr<Work> of(Memories memories) { return std::make_unique<Hold>(std::move(memories)); }

  std::string_view name() const override { return {}; }
  Placement place(unsigned /*workers*/) override { return AtOnce{}; }
  void run(executors::Parts /*parts*/, executors::Workspace& /*workspace*/) override {}
  bool mayUse(const Extent& memory) const override {
    return std::ranges::any_of(memories_, [&](const Ref<Memory>& held) { return held->extent().overlaps(memory); });
  }
  std::unique_ptr<Work> clone() const override { return of(memories_); }

 private:
  Memories memories_;
};

}  // namespace weft::platform
