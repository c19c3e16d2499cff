#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace weft::platform {

/// Fields joined into one string, each after its length, so that no two sequences of them give the same bytes.
class Record {
 public:
  Record& operator<<(std::string_view field) {
    *this << field.size();
    bytes_ += field;
    return *this;
  }

  Record& operator<<(uint64_t number) {
    bytes_.append(reinterpret_cast<const char*>(&number), sizeof number);
    return *this;
  }

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

/// Takes apart a record.
class RecordReader {
 public:
  explicit RecordReader(std::string_view bytes) : rest_(bytes) {}

  bool isAtEnd() const { return rest_.empty(); }
  /// Whether a field has run past the end, where there are only zeros and empty strings.
  bool isCutShort() const { return isCutShort_; }

  std::string_view next() { return take(nextNumber()); }

  uint64_t nextNumber() {
    uint64_t number = 0;
    take(sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
    return number;
  }

 private:
  std::string_view take(size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    isCutShort_ |= taken.size() < length;
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view rest_;
  bool isCutShort_ = false;
};

}  // namespace weft::platform
