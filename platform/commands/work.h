#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>

#include "executors/job.h"
#include "platform/memory/allocation.h"
#include "platform/reporting/profile.h"

namespace weft::platform {

using executors::Clock;

class Children;

/// It is so short that whichever thread finds it ready should do it.
struct AtOnce {
  uint64_t parts = 1;
};
/// It may block, so it needs a thread to itself.
struct OnOwnThread {};
using Placement = std::variant<AtOnce, OnOwnThread, executors::Partition>;

/// What a command does. It holds everything that it needs, and is destroyed just before the command completes.
class Work : public executors::Task {
 public:
  /// For the timeline, which leaves out work that has none.
  virtual std::string_view name() const = 0;
  /// Called once, when the command is ready to run.
  virtual Placement place(unsigned workers) = 0;
  /// Called once all parts have run. `time` is measured only if something has asked for it.
  virtual void conclude(Clock::duration /*time*/) {}
  /// What `weft profile` shows of it, if anything. The times are left to the caller.
  virtual std::optional<Span> span() const { return std::nullopt; }
  /// Once it has concluded: the commands that it has enqueued, if any, which must end before its own command does.
  virtual const Children* children() const { return nullptr; }
  /// Whether it may read or write any of `memory`. Another thread may ask while it runs.
  virtual bool mayUse(const Extent& memory) const = 0;
  /// A command buffer runs a copy each time it is enqueued.
  virtual std::unique_ptr<Work> clone() const = 0;
};

/// Calls a function of the application's.
class HostFunction final : public Work {
 public:
  explicit HostFunction(std::function<void()> function) : function_(std::move(function)) {}

  std::string_view name() const override { return "host function"; }
  Placement place(unsigned /*workers*/) override { return OnOwnThread{}; }
  void run(executors::Parts /*parts*/, executors::Workspace& /*workspace*/) override { function_(); }
  bool mayUse(const Extent& /*memory*/) const override { return true; }
  std::unique_ptr<Work> clone() const override { return std::make_unique<HostFunction>(*this); }

 private:
  std::function<void()> function_;
};

}  // namespace weft::platform
