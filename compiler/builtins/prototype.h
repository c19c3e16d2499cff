#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weft::compiler {

/// What a built-in's mangled name says of it, without qualifiers and address spaces.
struct Prototype {
  struct Parameter {
    std::string element;  ///< Such as "unsigned int", "half" or "ocl_image2d".
    unsigned width = 1;
    bool isPointer = false;  ///< To `width` elements. Images, samplers and events never count as pointers.

    bool isNumeric() const;  ///< Whether the element is an integer or floating-point type.
    bool isUnsigned() const { return element.starts_with("unsigned"); }
  };

  std::string scope;  ///< Its namespaces and class, if any.
  std::string name;
  std::vector<Parameter> parameters;

  /// A name that is not mangled gives a prototype with no parameters.
  static Prototype of(std::string_view symbol);

  /// Its name in the library, such as "frexp(float4, int4*)".
  std::string key() const;
};

}  // namespace weft::compiler
