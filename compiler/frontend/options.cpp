#include "compiler/frontend/options.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "compiler/error.h"
#include "compiler/frontend/limits.h"

namespace weft::compiler {
namespace {

using llvm::StringLiteral;
using llvm::StringRef;

struct Standard {
  StringLiteral name;
  unsigned version;
  bool isCxx = false;
};

constexpr Standard kStandards[] = {
    {"CL1.0", 100}, {"CL1.1", 110},       {"CL1.2", 120},          {"CL2.0", 200},           {"CL3.0", 300},
    {"CL3.1", 310}, {"CLC++", 200, true}, {"CLC++1.0", 200, true}, {"CLC++2021", 300, true},
};

/// Clang knows these by the same name.
constexpr StringLiteral kMathsOptions[] = {
    "-cl-mad-enable",       "-cl-no-signed-zeros",   "-cl-unsafe-math-optimizations",
    "-cl-finite-math-only", "-cl-fast-relaxed-math",
};

constexpr StringLiteral kOtherClangOptions[] = {"-cl-single-precision-constant", "-cl-uniform-work-group-size", "-w"};

/// Permissions that Weft has no use for, and requests for what it always does.
constexpr StringLiteral kIgnoredOptions[] = {
    "-cl-no-subgroup-ifp",
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "-cl-kernel-arg-info",
    "-cl-opt-disable",
    "-cl-strict-aliasing",
    // AMD's.
    "-O",
    "-O0",
    "-O1",
    "-O2",
    "-O3",
    "-O4",
    "-O5",
    "-legacy",
    "-fno-alias",
    "-frontend=edg",
    "-frontend=clang",
};

/// Families of tuning options for NVIDIA's, AMD's and Intel's compilers.
constexpr StringLiteral kIgnoredPrefixes[] = {"-cl-nv-", "-nv-", "-fbin-", "-fno-bin-", "-save-temps", "-cl-intel-"};

[[noreturn]] void refuse(const llvm::Twine& message) {
  throw Error(Error::Cause::Options, ("error: " + message).str());
}

/// Takes a word from the start of `text`. An apostrophe or a backslash is the macro's or the folder's own.
std::string consumeWord(StringRef& text) {
  std::string word;
  bool isQuoted = false;
  while (!text.empty() && (isQuoted || !llvm::isSpace(text.front()))) {
    if (text.consume_front("\"")) {
      isQuoted = !isQuoted;
    } else if (text.consume_front(R"(\")")) {
      word += '"';
    } else {
      // Two backslashes stay as they are, and do not escape a quote that follows.
      const size_t length = text.starts_with(R"(\\)") ? 2 : 1;
      word += text.take_front(length);
      text = text.drop_front(length);
    }
  }
  if (isQuoted) {
    refuse("a double quote is not closed in '" + word + "'");
  }
  return word;
}

bool takesValue(StringRef name) { return name == "-D" || name == "-U" || name == "-I"; }

struct Option {
  std::string name;
  std::string value;  ///< Of those that take one, from the same word or the next.
};

Option consumeOption(StringRef& text) {
  const std::string word = consumeWord(text);
  const std::string name = word.substr(0, 2);
  if (!takesValue(name)) {
    return {.name = word};
  }
  if (word != name) {
    return {name, word.substr(2)};
  }
  text = text.ltrim();
  if (text.empty()) {
    refuse("'" + name + "' needs a value");
  }
  return {name, consumeWord(text)};
}

std::vector<Option> splitOptions(StringRef text) {
  if (text.size() > kMaxOptionBytes) {
    refuse("the options are longer than the limit of " + llvm::Twine(kMaxOptionBytes) + " bytes");
  }
  std::vector<Option> options;
  for (text = text.ltrim(); !text.empty(); text = text.ltrim()) {
    options.push_back(consumeOption(text));
  }
  return options;
}

bool isIgnored(StringRef word) {
  return word.empty() || llvm::is_contained(kIgnoredOptions, word) ||
         llvm::any_of(kIgnoredPrefixes, [&](StringRef prefix) { return word.starts_with(prefix); });
}

const Standard& findStandard(StringRef name) {
  for (const Standard& standard : kStandards) {
    if (standard.name.equals_insensitive(name)) {
      return standard;
    }
  }
  refuse("'-cl-std=" + name + "' is none of " +
         llvm::join(llvm::map_range(kStandards, [](const Standard& known) { return known.name; }), ", "));
}

constexpr StringRef kDebugOptions[] = {"-gline-tables-only", "-gnames-only", "-g"};

std::vector<std::string> debugArguments(StringRef option) {
  std::vector<std::string> arguments{
      option == "-gline-tables-only" ? "-debug-info-kind=line-tables-only" : "-debug-info-kind=limited",
      "-dwarf-version=5", "-gembed-source",
      // Names stay as they were written, since the result may be cached and used from another folder.
      "-fdebug-compilation-dir=."};
  if (option == "-gnames-only") {
    arguments.insert(arguments.end(), {"-dwarf-debug-flags", kNamesOnly});
  }
  return arguments;
}

CompileOptions interpret(const std::vector<Option>& given, const char* step) {
  CompileOptions options;
  std::vector<std::string>& arguments = options.clangArguments;
  const Standard* standard = &findStandard("CL1.2");
  StringRef debugOption;
  for (const auto& [name, value] : given) {
    if (StringRef word = name; takesValue(word)) {
      arguments.insert(arguments.end(), {name, value});
    } else if (word.consume_front("-cl-std=")) {
      standard = &findStandard(word);
    } else if (word == "-cl-denorms-are-zero") {
      options.flushesDenormals = true;
    } else if (llvm::is_contained(kDebugOptions, word)) {
      debugOption = word;
    } else if (llvm::is_contained(kMathsOptions, word) || llvm::is_contained(kOtherClangOptions, word) ||
               (word.starts_with("-W") && word != "-W" && !word.contains(','))) {
      arguments.push_back(word.str());
    } else if (!isIgnored(word)) {
      refuse("unknown " + llvm::Twine(step) + " option '" + word + "'");
    }
  }
  if (!debugOption.empty()) {
    llvm::append_range(arguments, debugArguments(debugOption));
  }
  options.version = standard->version;
  options.isCxx = standard->isCxx;
  if (standard->version == 310) {
    // Clang does not know it. It is 3.0 with some extensions, all of which Weft has.
    arguments.insert(arguments.begin(), {"-U__OPENCL_C_VERSION__", "-D__OPENCL_C_VERSION__=310"});
    standard = &findStandard("CL3.0");
  }
  arguments.push_back("-cl-std=" + standard->name.str());
  return options;
}

}  // namespace

CompileOptions parseCompileOptions(std::string_view text) { return interpret(splitOptions(text), "build"); }

LinkOptions parseLinkOptions(std::string_view text) {
  LinkOptions options;
  bool enablesLinkOptions = false;
  std::vector<Option> others;
  for (const Option& option : splitOptions(text)) {
    if (option.name == "-create-library") {
      options.createsLibrary = true;
    } else if (option.name == "-enable-link-options") {
      enablesLinkOptions = true;
    } else if (option.name != "-cl-no-signed-zeroes") {
      others.push_back(option);
    }
  }
  // Programs give one string to both steps.
  options.flushesDenormals = interpret(others, "link").flushesDenormals;
  if (enablesLinkOptions && !options.createsLibrary) {
    refuse("'-enable-link-options' needs '-create-library'");
  }
  return options;
}

}  // namespace weft::compiler
