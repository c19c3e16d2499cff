// Any format is either printed or refused, whatever the arguments are. An input is the format, a zero byte, and then a
// byte for each argument.

#include <bit>
#include <limits>

#include "compiler/builtins/host_printf.h"
#include "fuzz/fuzzer.h"

namespace weft::fuzz {
namespace {

using namespace compiler;
using namespace std::string_literals;

constexpr size_t kMostArguments = 8;

/// Three bits choose the type, and three the value.
void appendArgument(std::vector<uint64_t>& words, uint8_t choice) {
  using Limits = std::numeric_limits<double>;
  constexpr unsigned kWidths[] = {0, 1, 1, 2, 3, 4, 8, 16};
  constexpr uint64_t kValues[] = {0,
                                  'a',
                                  UINT32_MAX,
                                  UINT64_MAX,
                                  uint64_t{1} << 63,
                                  std::bit_cast<uint64_t>(-1.5),
                                  std::bit_cast<uint64_t>(Limits::max()),
                                  std::bit_cast<uint64_t>(Limits::infinity())};
  const unsigned value = choice / 8 % 8;
  if (const unsigned width = kWidths[choice % 8]) {
    words.push_back(width);
    words.insert(words.end(), width, kValues[value]);
  } else {
    words.insert(words.end(), {kPrintedPointer, std::bit_cast<uint64_t>(value != 0 ? "text" : nullptr)});
  }
}

}  // namespace

std::vector<std::string> seeds() {
  return {"%5d|%-4u|%#x|%c|%%|%+hhd|%lu\0\x11\x11\x11\x09\x19\x19"s, "%.3s %p %-9s\0\x08\x08\x00"s,
          "%.2f %e %G %a\0\x29\x31\x39\x21"s, "%v2hhd %#v3hx %08.1v4hlf %v16lg %tu %zi\0\x13\x14\x2d\x37\x09\x09"s,
          "%3000.2500f\n\0\x31"s};
}

void tryInput(std::string_view input) {
  const std::string_view format = input.substr(0, input.find('\0'));
  std::vector<uint64_t> words;
  for (const char choice : input.substr(std::min(format.size() + 1, input.size()), kMostArguments)) {
    appendArgument(words, choice);
  }
  words.shrink_to_fit();
  const std::optional<std::string> text = formatPrintf(format, words);
  const std::string_view plain = format.substr(0, format.find('%'));
  expect(text ? text->starts_with(plain) : plain != format, "plain text is printed as it is");
}

}  // namespace weft::fuzz
