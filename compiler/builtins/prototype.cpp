#include "compiler/builtins/prototype.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>

#include <cstdlib>

namespace weft::compiler {
namespace {

using llvm::StringRef;

std::string takeText(char* allocated) {
  const std::string text = allocated ? allocated : "";
  std::free(allocated);
  return text;
}

bool isQualifier(StringRef word) {
  return word == "const" || word == "volatile" || word == "_Atomic" || word.starts_with("AS");
}

/// `text` is as the demangler prints it: "unsigned int vector[4] const AS1*".
Prototype::Parameter parseParameter(StringRef text) {
  Prototype::Parameter parameter;
  parameter.isPointer = text.consume_back("*");
  std::vector<StringRef> words;
  for (StringRef word : llvm::split(text, ' ')) {
    if (word.consume_front("vector[")) {
      word.consumeInteger(10, parameter.width);
    } else if (!isQualifier(word)) {
      words.push_back(word);
    }
  }
  parameter.element = llvm::join(words, " ");
  if (parameter.element.starts_with("ocl_")) {
    parameter.isPointer = false;
    for (const std::string_view access : {"_ro", "_wo", "_rw"}) {
      if (parameter.element.ends_with(access)) {
        parameter.element.resize(parameter.element.size() - access.size());
      }
    }
  }
  return parameter;
}

}  // namespace

bool Prototype::Parameter::isNumeric() const {
  return isUnsigned() || llvm::is_contained({"char", "short", "int", "long", "half", "float", "double"}, element);
}

Prototype Prototype::of(std::string_view symbol) {
  std::string terminated(symbol);
  // C++ for OpenCL marks each member function with the generic address space, which the demangler cannot read.
  if (symbol.starts_with("_ZNU3AS4")) {
    terminated.erase(3, 5);
  }
  llvm::ItaniumPartialDemangler demangler;
  if (!symbol.starts_with("_Z") || demangler.partialDemangle(terminated.c_str()) || !demangler.isFunction()) {
    return {.name = terminated};
  }
  Prototype prototype;
  prototype.scope = takeText(demangler.getFunctionDeclContextName(nullptr, nullptr));
  prototype.name = takeText(demangler.getFunctionBaseName(nullptr, nullptr));
  const std::string bracketed = takeText(demangler.getFunctionParameters(nullptr, nullptr));
  llvm::SmallVector<StringRef> texts;
  StringRef(bracketed).drop_front().drop_back().split(texts, ", ", -1, /*KeepEmpty=*/false);
  for (const StringRef text : texts) {
    prototype.parameters.push_back(parseParameter(text));
  }
  return prototype;
}

std::string Prototype::key() const {
  std::string text = name + "(";
  llvm::ListSeparator separator;
  for (const Parameter& parameter : parameters) {
    text += StringRef(separator);
    text += parameter.element;
    text += parameter.width > 1 ? std::to_string(parameter.width) : "";
    text += parameter.isPointer ? "*" : "";
  }
  return text + ")";
}

}  // namespace weft::compiler
