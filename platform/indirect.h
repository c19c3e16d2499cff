#pragma once

#include <memory>

namespace weft::platform {

/// A value that lies on the heap so that its owner stays small, and is copied with it. C++26 has `std::indirect`.
template <typename Value>
class Indirect {
 public:
  explicit Indirect(std::unique_ptr<Value> value) : value_(std::move(value)) {}
  Indirect(const Indirect& other) : value_(std::make_unique<Value>(*other)) {}
  Indirect& operator=(const Indirect&) = delete;

  Value& operator*() const { return *value_; }
  Value* operator->() const { return value_.get(); }

 private:
  std::unique_ptr<Value> value_;
};

}  // namespace weft::platform
