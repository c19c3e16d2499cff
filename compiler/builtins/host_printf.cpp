#include "compiler/builtins/host_printf.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include <bit>
#include <clocale>
#include <cstdio>

#include "compiler/abi.h"
#include "compiler/builtins/link_builtins.h"
#include "compiler/printing.h"
#include "compiler/support/isolation.h"

namespace weft::compiler {
namespace {

using llvm::StringRef;

/// A larger width or precision is refused. It is all the output that the device promises to hold.
constexpr unsigned kMaxField = 16 << 20;
/// The C library takes stack in proportion to a field, and a work-item has room for only this much.
constexpr unsigned kMaxFieldOnOwnStack = 2048;

Printer currentPrinter = nullptr;

/// %[flags][width][.precision][v<components>][length]<letter>
struct Specification {
  std::string layout;  ///< All that comes before the `v`, as C takes it.
  unsigned largestField = 0;
  unsigned components = 1;
  unsigned bits = 32;
  char letter = 0;
};

bool consumeField(StringRef& text, unsigned& largest) {
  unsigned number = 0;
  if (!text.empty() && llvm::isDigit(text.front()) && text.consumeInteger(10, number)) {
    return false;
  }
  largest = std::max(largest, number);
  return number <= kMaxField;
}

/// `text` starts after the percent sign.
std::optional<Specification> consumeSpecification(StringRef& text) {
  const StringRef start = text;
  text = text.ltrim("-+ #0");
  unsigned largestField = 0;
  if (!consumeField(text, largestField) || (text.consume_front(".") && !consumeField(text, largestField))) {
    return std::nullopt;
  }
  Specification specification{"%" + start.drop_back(text.size()).str(), largestField};
  if (text.consume_front("v") && text.consumeInteger(10, specification.components)) {
    return std::nullopt;
  }
  constexpr std::pair<const char*, unsigned> kLengths[] = {{"hh", 8}, {"hl", 32}, {"h", 16}, {"ll", 64},
                                                           {"l", 64}, {"z", 64},  {"t", 64}};
  for (const auto& [length, bits] : kLengths) {
    if (text.consume_front(length)) {
      specification.bits = bits;
      break;
    }
  }
  if (text.empty() || !StringRef("diouxXfFeEgGaAcsp").contains(text.front())) {
    return std::nullopt;
  }
  specification.letter = text.front();
  text = text.drop_front();
  return specification;
}

void appendFormatted(std::string& output, const std::string& format, auto value) {
  const size_t start = output.size();
  const size_t length = std::max(0, std::snprintf(nullptr, 0, format.c_str(), value));
  output.resize(start + length);
  std::snprintf(output.data() + start, length + 1, format.c_str(), value);
}

void appendComponent(std::string& output, const Specification& specification, uint64_t word) {
  const char letter = specification.letter;
  const std::string plain = specification.layout + letter;
  const std::string wide = specification.layout + "ll" + letter;
  if (letter == 'd' || letter == 'i') {
    appendFormatted(output, wide, static_cast<long long>(llvm::SignExtend64(word, specification.bits)));
  } else if (StringRef("ouxX").contains(letter)) {
    appendFormatted(output, wide, static_cast<unsigned long long>(word & llvm::maxUIntN(specification.bits)));
  } else if (letter == 'c') {
    appendFormatted(output, plain, static_cast<int>(word));
  } else if (letter == 's' || letter == 'p') {
    appendFormatted(output, plain, reinterpret_cast<const char*>(word));
  } else {
    appendFormatted(output, plain, std::bit_cast<double>(word));
  }
}

/// A kernel prints a decimal point whatever the host's locale is.
class PlainLocale {
 public:
  PlainLocale() {
    static const locale_t kPlain = newlocale(LC_ALL_MASK, "C", nullptr);
    previous_ = uselocale(kPlain);
  }
  ~PlainLocale() { uselocale(previous_); }

 private:
  locale_t previous_;
};

void appendArgument(std::string& output, const Specification& specification, std::span<const uint64_t> components) {
  const PlainLocale locale;
  for (unsigned component = 0; component < specification.components; ++component) {
    output += component > 0 ? "," : "";
    appendComponent(output, specification, components[component]);
  }
}

uint64_t hostRequest(LaunchHost* host, Request request, const RequestWords* words) {
  return host->serve(request, *words);
}

void hostFailure(LaunchHost* host, const char* format, const uint64_t* words, uint64_t wordCount, int isAssertion) {
  std::string reason;
  try {
    reason = formatPrintf(format, {words, wordCount}).value_or(format);
  } catch (const std::exception&) {
    reason.clear();  // The launch fails all the same.
  }
  host->fail(std::move(reason), isAssertion != 0);
}

}  // namespace

std::optional<std::string> formatPrintf(std::string_view format, std::span<const uint64_t> words) {
  std::string output;
  for (StringRef rest = format; !rest.empty();) {
    if (rest.consume_front("%%")) {
      output += '%';
    } else if (!rest.consume_front("%")) {
      output += rest.front();
      rest = rest.drop_front();
    } else {
      const std::optional<Specification> specification = consumeSpecification(rest);
      if (!specification || words.empty()) {
        return std::nullopt;
      }
      const bool isPointer = words[0] == kPrintedPointer;
      const uint64_t components = isPointer ? 1 : words[0];
      if (components < specification->components || (specification->letter == 's' && !isPointer)) {
        return std::nullopt;
      }
      const auto append = [&] { appendArgument(output, *specification, words.subspan(1)); };
      specification->largestField > kMaxFieldOnOwnStack ? runIsolated(append) : append();
      words = words.subspan(1 + components);
    }
  }
  return output;
}

void setPrinter(Printer printer) { currentPrinter = printer; }

int32_t hostPrintf(const char* format, const uint64_t* words, uint64_t wordCount) {
  try {
    const std::optional<std::string> text = formatPrintf(format, {words, wordCount});
    return text && currentPrinter(*text) ? 0 : -1;
  } catch (const std::exception&) {
    return -1;
  }
}

void* findHostFunction(std::string_view name) {
  return llvm::StringSwitch<void*>(name)
      .Case(kHostPrintfName, reinterpret_cast<void*>(hostPrintf))
      .Case(kHostFailureName, reinterpret_cast<void*>(hostFailure))
      .Case(kHostRequestName, reinterpret_cast<void*>(hostRequest))
      .Default(nullptr);
}

}  // namespace weft::compiler
