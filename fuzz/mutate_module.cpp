// Changes a module an instruction at a time. Nearly every change of bytes would stop at the parser.

#include <algorithm>
#include <cstring>
#include <random>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <vector>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t maxSize);

namespace {

using Words = std::vector<uint32_t>;

constexpr size_t kHeaderWords = 5;

class Module {
 public:
  Module(std::span<const uint8_t> bytes, unsigned seed) : random_(seed) {
    Words words(bytes.size() / sizeof(uint32_t));
    std::copy_n(bytes.data(), words.size() * sizeof(uint32_t), reinterpret_cast<uint8_t*>(words.data()));
    for (size_t at = 0, count = 0; at < words.size(); at += count) {
      count = std::clamp<size_t>(at == 0 ? kHeaderWords : words[at] >> spv::WordCountShift, 1, words.size() - at);
      parts_.emplace_back(&words[at], &words[at] + count);
    }
  }

  bool hasInstructions() const { return parts_.size() > 1; }

  void mutate() {
    const size_t place = anyPlace();
    Words& instruction = parts_[place];
    uint32_t& word = instruction[below(instruction.size())];
    switch (below(12)) {
      case 0:
        parts_.erase(parts_.begin() + ptrdiff_t(place));
        break;
      case 1:
        std::swap(instruction, parts_[anyPlace()]);
        break;
      case 2:
        instruction.resize(1 + below(instruction.size() + 1), anyOperand());
        break;
      case 3:
        instruction[0] = below(2) == 0 ? parts_[anyPlace()][0] : below(spv::OpPtrDiff + 1);
        break;
      case 4:
        instruction[0] += below(17) - 8;
        break;
      case 5:
        word = below(2) == 0 ? 1U << below(32) : below(2) == 0 ? below(200) : -below(3);
        break;
      case 6:
      case 7:
        word += below(9) - 4;
        break;
      default:
        word = anyOperand();
    }
  }

  /// Puts an instruction of `donor` in the place of one, with operands and a result from here.
  void graft(Module& donor) {
    Words& instruction = parts_[anyPlace()];
    Words grafted = donor.parts_[donor.anyPlace()];
    for (size_t index = 1; index < grafted.size(); ++index) {
      if (index <= 2 || below(3) != 0) {
        grafted[index] = index < instruction.size() ? instruction[index] : anyOperand();
      }
    }
    instruction = grafted;
  }

  size_t write(std::span<uint8_t> bytes) const {
    Words words = parts_.front();
    for (const Words& instruction : std::span(parts_).subspan(1)) {
      words.push_back(instruction.size() << spv::WordCountShift | (instruction[0] & spv::OpCodeMask));
      words.insert(words.end(), instruction.begin() + 1, instruction.end());
    }
    const size_t size = std::min(words.size() * sizeof(uint32_t), bytes.size());
    std::memcpy(bytes.data(), words.data(), size);
    return size;
  }

 private:
  uint32_t below(size_t end) { return random_() % end; }
  size_t anyPlace() { return 1 + below(parts_.size() - 1); }

  uint32_t anyOperand() {
    const Words& instruction = parts_[anyPlace()];
    return instruction[std::min<size_t>(1 + below(3), instruction.size() - 1)];
  }

  std::minstd_rand random_;
  std::vector<Words> parts_;  ///< The header, and then each instruction.
};

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t maxSize,
                                                                         unsigned seed) {
  Module module({data, size}, seed);
  if (!module.hasInstructions() || seed % 8 == 0) {
    return LLVMFuzzerMutate(data, size, maxSize);
  }
  module.mutate();
  return module.write({data, maxSize});
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] size_t LLVMFuzzerCustomCrossOver(const uint8_t* first, size_t firstSize,
                                                                           const uint8_t* second, size_t secondSize,
                                                                           uint8_t* out, size_t maxSize,
                                                                           unsigned seed) {
  Module module({first, firstSize}, seed);
  Module donor({second, secondSize}, ~seed);
  if (!module.hasInstructions() || !donor.hasInstructions()) {
    return 0;
  }
  module.graft(donor);
  return module.write({out, maxSize});
}
