#include "platform/code/compiling.h"

#include <pthread.h>

#include "compiler/object_cache.h"
#include "platform/code/build_entry.h"
#include "platform/code/disk_cache.h"
#include "platform/code/record.h"
#include "platform/reporting/accounts.h"
#include "platform/reporting/log.h"
#include "platform/reporting/profile.h"
#include "platform/reporting/trace.h"
#include "platform/settings.h"

namespace weft::platform {
namespace {

using executors::Clock;

using namespace std::chrono_literals;

// Without the preference, a steady run of compiles would keep a fork waiting for ever.
pthread_rwlock_t forkGate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

/// Reports one step when it ends.
class Step {
 public:
  explicit Step(std::string name) : name_(std::move(name)) {}

  template <typename Result>
  Result done(Result result, bool wasCached = false) const {
    const Clock::time_point end = Clock::now();
    const std::string name = name_ + (wasCached ? " from the cache" : "");
    traceSpan("compile", name, start_, end);
    if (settings().log.builds) {
      log(name + " in " + std::to_string((end - start_) / 1us) + " us");
    }
    return result;
  }

 private:
  const std::string name_;
  const Clock::time_point start_ = Clock::now();
};

std::string describe(const compiler::KernelSignature& kernel, const compiler::Variant& variant) {
  const compiler::LaunchFacts& facts = variant.facts;
  std::string text = variant.effort == compiler::Variant::Effort::Full ? "full variant of " : "quick variant of ";
  text += kernel.name;
  text += facts.localSize ? " local=" + platform::describe(*facts.localSize) : "";
  text += facts.globalSize ? " global=" + platform::describe(*facts.globalSize) : "";
  for (size_t index = 0; index < facts.arguments.size(); ++index) {
    const std::string name = " #" + std::to_string(index);
    text += facts.arguments[index].value ? name + "=" + std::to_string(*facts.arguments[index].value) : "";
    text += facts.arguments[index].isDistinct ? name + ":distinct" : "";
    text += facts.arguments[index].contents.empty() ? "" : name + ":known";
  }
  return variant.options.schedule == settings().code.schedule ? text
                                                              : text + " with " + variant.options.schedule.text();
}

/// Takes a source through the front end, unless the cache has the result and no file that it read has changed.
template <typename FrontEnd>
compiler::BuildResult throughCache(const Step& step, const std::string& key, FrontEnd frontEnd) {
  const ProfiledScope profiled(Span::Kind::Build, "build");
  const auto isFresh = [](const compiler::ConsultedFile& file) {
    return compiler::digestOfFile(file.path) == file.digest;
  };
  const std::optional<std::string> entry = readCache(key);
  std::optional<compiler::BuildResult> cached = entry ? parseBuild(*entry) : std::nullopt;
  if (cached && std::ranges::all_of(cached->consultedFiles, isFresh)) {
    return step.done(std::move(*cached), true);
  }
  compiler::BuildResult result = frontEnd();
  if (isCacheEnabled() && !result.readsClock) {
    writeCache(key, formatBuild(result));
  }
  return step.done(std::move(result));
}

/// Reports name variables and lines, which the application may not have asked the compiler to keep.
std::string withDebugOptions(std::string_view options) {
  return std::string(settings().debugOption()) + " " + std::string(options);
}

std::string keyOf(std::string_view programDigest, const compiler::KernelSignature& kernel,
                  const compiler::Variant& variant) {
  // Taking these apart stops compiling when a member is added that the key would miss.
  const auto& [form, effort, facts, options, takesTurns, purpose] = variant;
  const auto& [localSize, globalSize, uniformGroups, zeroOffset, smallIds, smallBuffers, alignedBuffers, fewItems,
               arguments] = facts;
  const auto& [vectorize, cpu, disabled, dumpFolder, schedule, verifies, sourceFolder] = options;
  Record key;
  key << "code" << programDigest << kernel.name << compiler::targetDescription(options) << vectorize
      << static_cast<uint64_t>(form) << static_cast<uint64_t>(effort) << takesTurns << static_cast<uint64_t>(purpose)
      << uniformGroups << zeroOffset << smallIds << smallBuffers << alignedBuffers << fewItems
      << platform::describe(localSize.value_or(Size3{})) << platform::describe(globalSize.value_or(Size3{}))
      << arguments.size();
  for (const auto& [value, isDistinct, addressBits, contents] : arguments) {
    key << value.has_value() << value.value_or(0) << isDistinct << addressBits << contents;
  }
  key << schedule.text() << verifies;
  for (const std::string& name : disabled) {
    key << name;
  }
  return key.bytes();
}

/// Most of a compile's time goes to LLVM's code generator. This spares it a kernel that an edit elsewhere in the
/// program, or another option, has left as it was.
compiler::ObjectCache objectsOf(const compiler::KernelSignature& kernel) {
  return [&kernel](std::string_view module, const std::function<std::string()>& emit) {
    const Step step("machine code of " + kernel.name);
    Record key;
    key << "object" << module;
    if (std::optional<std::string> object = readCache(key.bytes())) {
      return step.done(std::move(*object), true);
    }
    std::string object = emit();
    writeCache(key.bytes(), object);
    return object;
  };
}

}  // namespace

Compiling::Compiling() { pthread_rwlock_rdlock(&forkGate); }

Compiling::~Compiling() { pthread_rwlock_unlock(&forkGate); }

void guardCompilesAgainstFork() {
  // The child's thread is not the one that took the lock, so it cannot give it back.
  pthread_atfork([] { pthread_rwlock_wrlock(&forkGate); }, [] { pthread_rwlock_unlock(&forkGate); },
                 [] { forkGate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP; });
}

compiler::BuildResult buildSource(std::string_view source, std::string_view givenOptions) {
  const std::string options = withDebugOptions(givenOptions);
  Record key;
  key << "build" << source << options;
  return throughCache(Step("build"), key.bytes(), [&] { return compiler::build(source, options); });
}

compiler::BuildResult compileSource(std::string_view source, std::string_view givenOptions,
                                    std::span<const compiler::Header> headers) {
  const std::string options = withDebugOptions(givenOptions);
  Record key;
  key << "compile" << source << options;
  for (const compiler::Header& header : headers) {
    key << header.name << header.text;
  }
  return throughCache(Step("compile"), key.bytes(), [&] { return compiler::compile(source, options, headers); });
}

compiler::BuildResult translateSpirv(compiler::Program::Kind kind, std::string_view module,
                                     const compiler::Specializations& specializations, std::string_view options) {
  Record key;
  key << "spirv" << static_cast<uint64_t>(kind) << digestOf(module) << options;
  for (const auto& [id, bits] : specializations) {
    key << uint64_t{id} << bits;
  }
  return throughCache(Step("translate SPIR-V"), key.bytes(),
                      [&] { return compiler::translateSpirv(kind, module, specializations, options); });
}

compiler::BuildResult linkPrograms(std::span<const compiler::Program* const> inputs, std::string_view options) {
  Record key;
  key << "link" << options;
  for (const compiler::Program* input : inputs) {
    key << static_cast<uint64_t>(input->kind) << digestOf(input->bitcode);
  }
  return throughCache(Step("link"), key.bytes(), [&] { return compiler::link(inputs, options); });
}

std::string generateCode(const compiler::Program& program, std::string_view programDigest,
                         const compiler::KernelSignature& kernel, const compiler::Variant& variant) {
  const Step step(describe(kernel, variant));
  const std::string key = keyOf(programDigest, kernel, variant);
  const ProfiledScope profiled(Span::Kind::Compile, kernel.name);
  logAccount(describe(kernel, variant), program, kernel, variant);
  // What is in an application's buffers may be a key, and must not be left on disk.
  if (variant.facts.hasContents()) {
    return step.done(compiler::generateCode(program, kernel, variant));
  }
  const bool writesFiles = !variant.options.dumpFolder.empty() || variant.purpose == compiler::Variant::Purpose::Debug;
  if (std::optional<std::string> code = writesFiles ? std::nullopt : readCache(key)) {
    return step.done(std::move(*code), true);
  }
  std::string code = isCacheEnabled() ? compiler::generateCode(program, kernel, variant, objectsOf(kernel))
                                      : compiler::generateCode(program, kernel, variant);
  writeCache(key, code);
  return step.done(std::move(code));
}

bool isCodeCached(std::string_view programDigest, const compiler::KernelSignature& kernel,
                  const compiler::Variant& variant) {
  return isInCache(keyOf(programDigest, kernel, variant));
}

TuningProgress recallTuning(std::string_view programDigest, const compiler::KernelSignature& kernel,
                            const compiler::Variant& variant) {
  const std::optional<std::string> entry =
      variant.facts.hasContents() ? std::nullopt : readCache("tuning" + keyOf(programDigest, kernel, variant));
  RecordReader reader(entry ? std::string_view(*entry) : std::string_view());
  return {.schedule = std::string(reader.next()), .tried = reader.nextNumber()};
}

void rememberTuning(std::string_view programDigest, const compiler::KernelSignature& kernel,
                    const compiler::Variant& variant, const TuningProgress& progress) {
  if (!variant.facts.hasContents()) {
    writeCache("tuning" + keyOf(programDigest, kernel, variant),
               (Record() << progress.schedule << progress.tried).bytes());
  }
}

compiler::Work estimateWork(const compiler::Program& program, std::string_view programDigest,
                            const compiler::KernelSignature& kernel, const compiler::Variant& variant) {
  const Step step("estimate for " + kernel.name);
  const std::string key = "work" + keyOf(programDigest, kernel, variant);
  if (const std::optional<std::string> entry = readCache(key)) {
    RecordReader reader(*entry);
    return step.done(compiler::Work{.inCode = reader.nextNumber(), .perItem = reader.nextNumber()}, true);
  }
  const compiler::Work work = compiler::estimateWork(program, kernel, variant);
  writeCache(key, (Record() << work.inCode << work.perItem).bytes());
  return step.done(work);
}

}  // namespace weft::platform
