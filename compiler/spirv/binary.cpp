#include "compiler/spirv/binary.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include <cstring>
#include <spirv-tools/libspirv.hpp>

#include "compiler/spirv.h"
#include "compiler/spirv/debug_lines.h"
#include "compiler/spirv/limits.h"
#include "compiler/spirv/newer.h"
#include "compiler/spirv/support.h"

namespace weft::compiler::spirv {
namespace {

using llvm::StringRef;
using llvm::Twine;

constexpr spv_target_env kEnvironment = SPV_ENV_UNIVERSAL_1_6;
constexpr size_t kHeaderWords = 5;
constexpr uint32_t kNop = 1U << spv::WordCountShift | spv::OpNop;
constexpr uint32_t kNullWords = 3;
/// Khronos' translator lets this number of its own out, on the helper functions that it adds.
constexpr uint32_t kInternalLinkage = 0x7ffffffe;
constexpr size_t kMaxShownLetters = 300;

void require(bool condition, const Twine& complaint) {
  if (!condition) {
    throw Error(Error::Cause::Program, ("error: the SPIR-V module " + complaint + "\n").str());
  }
}

spvtools::MessageConsumer keepErrorIn(std::string& error) {
  return [&error](spv_message_level_t level, const char* /*source*/, const spv_position_t& /*unused*/,
                  const char* message) {
    if (level <= SPV_MSG_ERROR && error.empty()) {
      error = StringRef(message).rtrim();
    }
  };
}

bool isNamed(spv::Op opcode) { return StringRef(spvOpcodeString(opcode)) != "unknown"; }

/// Extensions add opcodes, and enumerants to those instructions that can be parsed alone.
bool isKnownToParser(const spvtools::Context& context, spv::Op opcode, llvm::ArrayRef<uint32_t> words) {
  if (!llvm::is_contained({spv::OpCapability, spv::OpDecorate, spv::OpDecorateId, spv::OpMemberDecorate,
                           spv::OpExecutionMode, spv::OpExecutionModeId},
                          opcode)) {
    return opcode <= spv::OpPtrDiff || isNamed(opcode);
  }
  llvm::SmallVector<uint32_t, 16> alone = {spv::MagicNumber, spv::Version, 0, UINT32_MAX, 0};
  llvm::append_range(alone, words);
  return spvBinaryParse(context.CContext(), nullptr, alone.data(), alone.size(), nullptr, nullptr, nullptr) ==
         SPV_SUCCESS;
}

}  // namespace

StringRef textOf(llvm::ArrayRef<uint32_t> words) {
  const auto* letters = reinterpret_cast<const char*>(words.data());
  return {letters, strnlen(letters, words.size() * sizeof(uint32_t))};
}

uint64_t Instruction::operator[](size_t index) const {
  if (index >= size()) {
    return 0;
  }
  const Operand words = operands[index];
  return words[0] | (words.size() > 1 ? uint64_t{words[1]} << 32 : 0);
}

StringRef Instruction::text(size_t index) const {
  return index < size() ? textOf({operands[index].begin(), start + (*start >> spv::WordCountShift)}) : "";
}

Binary::Binary(std::string_view bytes) {
  require(bytes.size() <= kMaxModuleBytes, "is larger than the limit of " + Twine(kMaxModuleBytes) + " bytes");
  require(bytes.size() >= kHeaderWords * sizeof(uint32_t), "is shorter than its header");
  words_.resize(bytes.size() / sizeof(uint32_t));
  std::memcpy(words_.data(), bytes.data(), words_.size() * sizeof(uint32_t));
  checkHeader();
  require(bytes.size() % sizeof(uint32_t) == 0, "is not a whole number of words");
  blankWhatIsMeaningless();
  hideWhatIsNewer();
  parse();
}

bool Binary::comesFromLlvm() const {
  constexpr uint32_t kTranslator = 6;
  constexpr uint32_t kBackEnd = 43;
  const uint32_t maker = words_[2] >> 16;
  return maker == kTranslator || maker == kBackEnd;
}

void Binary::checkHeader() const {
  require(words_[0] != llvm::byteswap(spv::MagicNumber), "is not in the host's byte order");
  require(words_[0] == spv::MagicNumber, "does not start with SPIR-V's magic number");
  const unsigned major = words_[1] >> 16;
  const unsigned minor = words_[1] >> 8 & 0xff;
  require(major == 1 && minor <= kLastSpirvMinorVersion, "has version " + Twine(major) + "." + Twine(minor) +
                                                             "; Weft reads 1.0 to 1." + Twine(kLastSpirvMinorVersion));
}

void Binary::forEachInstruction(llvm::function_ref<void(spv::Op, Words)> visit) {
  for (Words rest = Words(words_).drop_front(kHeaderWords); !rest.empty();) {
    const size_t count = rest[0] >> spv::WordCountShift;
    require(count > 0 && count <= rest.size(), "is cut short or damaged at word " + Twine(rest.data() - words_.data()));
    visit(spv::Op(rest[0] & spv::OpCodeMask), rest.take_front(count));
    rest = rest.drop_front(count);
  }
}

/// Compilers write some things that have no meaning and that the parser refuses. They become `OpNop` beforehand,
/// or `OpLine` if they give a line.
void Binary::blankWhatIsMeaningless() {
  llvm::DenseSet<Id> ignoredSets;
  DebugLines lines;
  forEachInstruction([&](spv::Op opcode, Words words) {
    const bool importsIgnored =
        opcode == spv::OpExtInstImport && words.size() > 2 && isIgnoredSet(textOf(words.slice(2)));
    if (importsIgnored) {
      ignoredSets.insert(words[1]);
    }
    const bool usesIgnored = opcode == spv::OpExtInst && words.size() > 3 && ignoredSets.contains(words[3]);
    const bool saysInternal = opcode == spv::OpDecorate && words.size() > 3 &&
                              words[2] == spv::DecorationLinkageAttributes && words.back() == kInternalLinkage;
    const auto line = lines.translate(opcode, words);
    if (importsIgnored || usesIgnored || saysInternal) {
      llvm::fill(words, kNop);
      llvm::copy(line, words.begin());
    } else if (opcode == spv::OpConstantNull && words.size() > kNullWords) {
      // Clang repeats the type of a null event.
      words[0] = kNullWords << spv::WordCountShift | spv::OpConstantNull;
      llvm::fill(words.drop_front(kNullWords), kNop);
    }
  });
}

void Binary::hideWhatIsNewer() {
  const spvtools::Context context(kEnvironment);
  parsable_ = words_;
  forEachInstruction([&](spv::Op opcode, Words words) {
    if (!isKnownToParser(context, opcode, words)) {
      std::fill_n(parsable_.begin() + (words.data() - words_.data()), words.size(), kNop);
    }
    if (opcode == spv::OpExtension && !llvm::is_contained(spirvExtensions(), textOf(words.drop_front())) &&
        extensionNotes_.size() < kMaxShownLetters) {
      extensionNotes_ += ("note: the module declares " + textOf(words.drop_front()) + ", which Weft lacks\n").str();
    }
  });
}

void Binary::add(Instruction instruction, llvm::ArrayRef<Instruction::Operand> operands) {
  instruction.operands = operands.copy(operands_);
  instructions_.push_back(instruction);
}

void Binary::addNewer(const uint32_t* start) {
  Instruction instruction{.opcode = spv::Op(*start & spv::OpCodeMask), .start = start, .isNewer = true};
  llvm::ArrayRef rest(start + 1, (*start >> spv::WordCountShift) - 1);
  if (instruction.opcode == kOpArithmeticFence && rest.size() > 2) {
    instruction.resultType = rest.consume_front();
    instruction.result = rest.consume_front();
  }
  add(instruction, llvm::map_to_vector(rest, [](const uint32_t& word) { return Instruction::Operand(word); }));
}

void Binary::parse() {
  struct Progress {
    Binary& binary;
    const uint32_t* next;
    const uint32_t* endOfNewer = nullptr;
  } progress{*this, words_.data() + kHeaderWords};

  const auto take = [](void* address, const spv_parsed_instruction_t* parsed) {
    Progress& progress = *static_cast<Progress*>(address);
    const uint32_t* start = std::exchange(progress.next, progress.next + parsed->num_words);
    llvm::SmallVector<Instruction::Operand> operands;
    for (const spv_parsed_operand_t& operand : llvm::ArrayRef(parsed->operands, parsed->num_operands)) {
      operands.emplace_back(start + operand.offset, operand.num_words);
    }
    const size_t results = size_t{parsed->type_id != 0} + size_t{parsed->result_id != 0};
    if (parsed->opcode != spv::OpNop) {
      progress.binary.add({spv::Op(parsed->opcode), parsed->type_id, parsed->result_id, {}, start},
                          llvm::ArrayRef(operands).drop_front(results));
    } else if (*start != kNop && std::greater_equal()(start, progress.endOfNewer)) {
      progress.binary.addNewer(start);
      progress.endOfNewer = start + (*start >> spv::WordCountShift);
    }
    return SPV_SUCCESS;
  };
  std::string error;
  spvtools::Context context(kEnvironment);
  context.SetMessageConsumer(keepErrorIn(error));
  if (spvBinaryParse(context.CContext(), &progress, parsable_.data(), parsable_.size(), nullptr, take, nullptr) !=
      SPV_SUCCESS) {
    const unsigned opcode = progress.next != words_.data() + words_.size() ? *progress.next & spv::OpCodeMask : 0;
    grammarFault_ = ("cannot be read at word " + Twine(progress.next - words_.data()) + ", in Op" +
                     spvOpcodeString(opcode) + ": " + error + "\n" + extensionNotes_)
                        .str();
  }
}

void Binary::requireGrammatical() const { require(grammarFault_.empty(), StringRef(grammarFault_).rtrim()); }

std::string Binary::show(const Instruction& instruction) const {
  if (instruction.isNewer) {
    std::string text = isNamed(instruction.opcode) ? std::string("Op") + spvOpcodeString(instruction.opcode)
                                                   : "opcode " + std::to_string(instruction.opcode);
    for (const Instruction::Operand word : instruction.operands.take_front(kMaxShownLetters)) {
      text += " " + std::to_string(word.front());
    }
    return text;
  }
  // Of all that comes before, only what says how to read this one's literals is needed.
  std::vector<uint32_t> words(words_.begin(), words_.begin() + kHeaderWords);
  for (const Instruction& each : instructions_) {
    const bool isNeeded = llvm::is_contained({spv::OpTypeInt, spv::OpTypeFloat, spv::OpExtInstImport}, each.opcode) ||
                          (instruction.opcode == spv::OpSwitch && each.result == instruction[0]);
    if ((isNeeded && each.start < instruction.start) || each.start == instruction.start) {
      words.insert(words.end(), each.start, each.start + (*each.start >> spv::WordCountShift));
    }
  }
  std::string assembly;
  spvtools::SpirvTools(kEnvironment).Disassemble(words, &assembly, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER);
  const StringRef lines = StringRef(assembly).rtrim();
  return lines.substr(lines.rfind('\n') + 1).str();
}

std::string Binary::complain(const Instruction& instruction, const Twine& reason) const {
  return ("error: " + reason + "\n  at word " + Twine(instruction.start - words_.data()) +
          " of the SPIR-V module: " + show(instruction).substr(0, kMaxShownLetters) + "\n")
      .str();
}

void Binary::refuse(const Instruction& instruction, const Twine& reason) const {
  throw Error(Error::Cause::Program, complain(instruction, reason));
}

void Binary::lack(const Instruction& instruction, const Twine& reason) const {
  throw Unsupported(complain(instruction, reason) + extensionNotes_);
}

std::string Binary::validatorComplaint() const {
  std::vector<uint32_t> words(words_.begin(), words_.begin() + kHeaderWords);
  for (const Instruction& instruction : llvm::make_filter_range(instructions_, std::not_fn(&Instruction::isNewer))) {
    words.insert(words.end(), instruction.start, instruction.start + (*instruction.start >> spv::WordCountShift));
  }
  std::string error;
  spvtools::SpirvTools tools(kEnvironment);
  tools.SetMessageConsumer(keepErrorIn(error));
  tools.Validate(words);
  return error;
}

}  // namespace weft::compiler::spirv

bool weft::compiler::looksLikeSpirv(std::string_view bytes) {
  return bytes.starts_with({reinterpret_cast<const char*>(&spv::MagicNumber), sizeof spv::MagicNumber});
}
