#include "platform/code/executable.h"

#include <cstdlib>
#include <set>
#include <thread>
#include "compiler/language.h"
#include "platform/code/compiling.h"
#include "platform/code/disk_cache.h"
#include "platform/platform.h"
#include "platform/reporting/line_samples.h"
#include "platform/reporting/log.h"
#include "platform/service_threads.h"
#include "platform/settings.h"

#include "executors/system/per_process.h"
#include "executors/system/threads.h"
#include "platform/code/ledger.h"
#include "platform/machine.h"

namespace weft::platform {

namespace {

/// It is not worth writing two files for less.
constexpr Clock::duration kLeastToRemember = std::chrono::milliseconds(1);

/// The executables that have something to write when the process exits.
struct Living {
  Living() {
    // `atexit` does nothing in the driver.
    [[maybe_unused]] static const int once = on_exit(rememberAll, nullptr);
  }
  static void rememberAll(int /*status*/, void* /*data*/);

  std::mutex mutex;
  std::set<Executable*> executables;
};

executors::PerProcess<Living> living;

void Living::rememberAll(int /*status*/, void* /*data*/) {
  const std::lock_guard lock(living.get().mutex);
  std::ranges::for_each(living.get().executables, &Executable::remember);
}

}  // namespace

Executable::Executable(std::shared_ptr<const compiler::Program> program)
    : program_(std::move(program)), loaded_(program_) {
  for (const compiler::KernelSignature& signature : program_->kernels) {
    kernels_.emplace_back(*this, signature);
    if (signature.name == compiler::kConstructorKernel) {
      needsConstruction_ = true;
    }
  }
}

Executable::~Executable() {
  if (keepsLedger_) {
    remember();
    const std::lock_guard lock(living.get().mutex);
    living.get().executables.erase(this);
  }
}

void Executable::recall() {
  if (!isCacheEnabled() || settings().specialize != Settings::Specialize::Background ||
      settings().check != Settings::Check::Off) {
    return;
  }
  Ledger ledger = readLedger(digest(), *program_);
  for (KernelCode& code : kernels_) {
    if (const auto found = ledger.find(code.signature().name); found != ledger.end()) {
      code.learn(std::move(found->second));
    }
  }
  // Only now, since a compile that starts reads what every kernel has learnt.
  for (KernelCode& code : kernels_) {
    code.resume();
  }
  const std::lock_guard lock(living.get().mutex);
  living.get().executables.insert(this);
  keepsLedger_ = true;
}

void Executable::remember() noexcept try {
  Ledger ledger;
  Clock::duration news{};
  for (KernelCode& code : kernels_) {
    if (Lesson lesson = code.lesson(); !lesson.recipes.empty()) {
      ledger.emplace(code.signature().name, std::move(lesson));
    }
    news += code.takeNews();
  }
  if (keepsLedger_ && news >= kLeastToRemember) {
    writeLedger(digest(), *program_, ledger);
  }
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the cache may always drop a write.
}

unsigned Executable::finishTuning() {
  Ledger ledger = readLedger(digest(), *program_);
  unsigned count = 0;
  for (KernelCode& code : kernels_) {
    if (const auto found = ledger.find(code.signature().name); found != ledger.end()) {
      count += code.compileForCache(found->second.recipes);
    }
  }
  return count;
}

std::shared_ptr<KernelCode> Executable::kernel(std::string_view name) {
  for (KernelCode& code : kernels_) {
    if (code.signature().name == name) {
      return {shared_from_this(), &code};
    }
  }
  return nullptr;
}

std::string Executable::generateCode(const compiler::KernelSignature& kernel, const compiler::Variant& variant) {
  return platform::generateCode(*program_, digest(), kernel, variant);
}

std::shared_ptr<const compiler::NativeKernel> Executable::load(std::string_view code) {
  std::shared_ptr<const compiler::NativeKernel> kernel = loaded_.load(code, settings().tellsPerf);
  mapLines(*kernel, code);
  return kernel;
}

std::optional<std::span<std::byte>> Executable::findVariable(std::string_view name) {
  const Compiling compiling;
  return loaded_.findVariable(name);
}

bool Executable::improveInBackground(std::function<void()> work,
                                     const std::shared_ptr<const std::atomic<Clock::rep>>& heat) try {
  const auto job = [work = std::move(work), owner = weak_from_this()] {
    const Compiling compiling;
    if (const auto alive = owner.lock()) {
      reportFailureOf(work);
    }
  };
  heat ? postCompile(job, [heat] { return Clock::duration(heat->load(std::memory_order_relaxed)); })
       : postUrgentCompile(job);
  return true;
} catch (const std::exception&) {
  return false;
}

bool reportFailureOf(const std::function<void()>& compile) try {
  compile();
  return true;
} catch (...) {
  report(nullptr, "the compile of a full variant failed", Error::from(std::current_exception()));
  return false;
}

uint64_t finishAllTuning() {
  const std::vector<std::string> digests = listLedgers();
  std::atomic<size_t> next = 0;
  std::atomic<uint64_t> count = 0;
  const auto work = [&] {
    for (size_t index = next++; index < digests.size(); index = next++) {
      const Compiling compiling;
      reportFailureOf([&] {
        if (std::optional<compiler::Program> program = programOfLedger(digests[index])) {
          count += std::make_shared<Executable>(std::make_shared<const compiler::Program>(std::move(*program)))
                       ->finishTuning();
        }
      });
    }
  };
  std::vector<std::jthread> threads;
  while (threads.size() < std::min<size_t>(digests.size(), usableCpus(executors::allowedCpus().size()))) {
    threads.emplace_back(work);
  }
  threads.clear();
  return count;
}

compiler::Work Executable::estimateWork(const compiler::KernelSignature& kernel, const compiler::Variant& variant) {
  return platform::estimateWork(*program_, digest(), kernel, variant);
}

const std::string& Executable::digest() {
  std::call_once(hasDigest_, [&] { digest_ = digestOf(program_->bitcode); });
  return digest_;
}

}  // namespace weft::platform
