#include "platform/reporting/accounts.h"

#include <mutex>
#include <set>

#include "executors/system/per_process.h"
#include "platform/reporting/log.h"
#include "platform/settings.h"

namespace weft::platform {
namespace {

struct Given {
  std::mutex mutex;
  std::set<std::string> accounts;
};

executors::PerProcess<Given> given;

/// The shares and the schedule differ a little between any two variants.
std::string gistOf(std::string account) {
  for (const char* detail : {" (about ", "  schedule: "}) {
    for (size_t start = 0; (start = account.find(detail, start)) != std::string::npos;) {
      account.erase(start, account.find('\n', start) - start);
    }
  }
  return account;
}

}  // namespace

void logAccount(const std::string& title, const compiler::Program& program, const compiler::KernelSignature& kernel,
                const compiler::Variant& variant) {
  if (!settings().log.explain || !settings().selects(kernel.name)) {
    return;
  }
  std::string account = compiler::explain(program, kernel, variant, {});
  auto& [mutex, accounts] = given.get();
  const std::lock_guard lock(mutex);
  const bool isNew = accounts.insert(kernel.name + gistOf(account)).second;
  account.pop_back();
  log(title + (isNew ? "\n" + account : ": like an earlier one"));
}

}  // namespace weft::platform
