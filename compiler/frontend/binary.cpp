// A program binary is kMagic, then a format version and a checksum of the rest, then the fields that `transfer` lists.
// Every number takes eight bytes, low byte first; a string or a list starts with its length.

#include "compiler/frontend/binary.h"

#include <llvm/Support/Endian.h>
#include <llvm/Support/xxhash.h>

#include "compiler/error.h"
#include "compiler/frontend/limits.h"
#include "compiler/program.h"

namespace weft::compiler {
namespace {

constexpr std::string_view kMagic = "WEFTPROG";
constexpr uint64_t kFormatVersion = 2;

void require(bool condition, const std::string& complaint) {
  if (!condition) {
    throw Error(Error::Cause::Binary, "error: the program binary " + complaint + "\n");
  }
}

template <class T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

class Writer {
 public:
  void field(Number auto number) {
    bytes.resize(bytes.size() + sizeof(uint64_t));
    llvm::support::endian::write64le(&*(bytes.end() - sizeof(uint64_t)), static_cast<uint64_t>(number));
  }

  void field(const std::string& text) {
    field(text.size());
    bytes += text;
  }

  void field(const std::optional<Size3>& size) {
    for (const uint64_t extent : size.value_or(Size3{})) {
      field(extent);
    }
  }

  template <class T>
  void field(const std::vector<T>& list) {
    field(list.size());
    for (const T& element : list) {
      transfer(*this, element);
    }
  }

  std::string bytes;
  uint64_t version = kFormatVersion;
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  std::string_view rest() const { return rest_; }

  uint64_t number() { return llvm::support::endian::read64le(take(sizeof(uint64_t)).data()); }

  template <Number T>
  void field(T& value) {
    const uint64_t stored = number();
    value = static_cast<T>(stored);
    require(static_cast<uint64_t>(value) == stored, "holds a number that is out of range");
  }

  void field(std::string& text) { text = take(number()); }

  void field(std::optional<Size3>& size) {
    const Size3 extents{number(), number(), number()};
    size = extents == Size3{} ? std::nullopt : std::optional(extents);
  }

  template <class T>
  void field(std::vector<T>& list) {
    for (uint64_t left = number(); left > 0; --left) {
      transfer(*this, list.emplace_back());
    }
  }

  uint64_t version = 0;

 private:
  std::string_view take(uint64_t count) {
    require(count <= rest_.size(), "is cut short");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::string_view rest_;
};

/// Writes or reads a record. A new field needs a new format version, and a default that suits the older ones.
template <class Archive, class Record>
void transfer(Archive& archive, Record& record) {
  const auto fields = [&](auto&... each) { (archive.field(each), ...); };
  if constexpr (std::is_same_v<const Record, const Argument>) {
    fields(record.kind, record.offset, record.size, record.name, record.typeName, record.access, record.isConst,
           record.isRestrict, record.isVolatile);
    if (archive.version >= 2) {
      fields(record.imageType);
    }
  } else if constexpr (std::is_same_v<const Record, const KernelSignature>) {
    fields(record.name, record.arguments, record.argumentBytes, record.requiredLocalSize, record.attributes,
           record.subGroupSize, record.localBytes, record.privateBytes, record.needsUniformGroups, record.prints);
    if (archive.version >= 2) {
      fields(record.hasDebugInformation);
    }
  } else {
    fields(record.kind, record.bitcode, record.kernels, record.globalVariableBytes);
  }
}

template <class Enum>
bool isUpTo(Enum value, Enum last) {
  return static_cast<unsigned>(value) <= static_cast<unsigned>(last);
}

bool isSound(const Argument& argument, uint64_t blockBytes) {
  return isUpTo(argument.kind, Argument::Kind::Queue) && isUpTo(argument.access, Argument::Access::ReadWrite) &&
         uint64_t{argument.offset} + argument.size <= blockBytes &&
         (argument.kind == Argument::Kind::Value || argument.size == sizeof(uint64_t));
}

bool isSound(const KernelSignature& kernel) {
  return kernel.argumentBytes <= kMaxArgumentBytes && std::has_single_bit(kernel.subGroupSize) &&
         kernel.subGroupSize <= 64 && llvm::all_of(kernel.arguments, [&](const Argument& argument) {
           return isSound(argument, kernel.argumentBytes);
         });
}

}  // namespace

std::string sealBinary(std::string_view fields) {
  Writer header{std::string(kMagic)};
  header.field(kFormatVersion);
  header.field(llvm::xxh3_64bits(llvm::StringRef(fields)));
  return header.bytes.append(fields);
}

std::string saveBinary(const Program& program) {
  Writer writer;
  transfer(writer, program);
  return sealBinary(writer.bytes);
}

Program loadBinary(std::string_view binary) {
  require(binary.starts_with(kMagic), "is not one of Weft's");
  Reader reader(binary.substr(kMagic.size()));
  reader.version = reader.number();
  require(reader.version >= 1 && reader.version <= kFormatVersion,
          "has format version " + std::to_string(reader.version) + ", which this release does not know");
  const uint64_t checksum = reader.number();
  require(checksum == llvm::xxh3_64bits(llvm::StringRef(reader.rest())), "is damaged: its checksum is wrong");

  Program program;
  transfer(reader, program);
  require(reader.rest().empty() && isUpTo(program.kind, Program::Kind::Executable) &&
              llvm::all_of(program.kernels, [](const KernelSignature& kernel) { return isSound(kernel); }),
          "contradicts itself");
  return program;
}

}  // namespace weft::compiler
