#include "compiler/schedule/read_records.h"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>

#include <deque>
#include <map>

#include "compiler/analysis/accesses.h"
#include "compiler/analysis/waiting.h"
#include "compiler/cost/prices.h"
#include "compiler/cost/tuning.h"
#include "compiler/ir/simplifier.h"
#include "compiler/ir/subroutines.h"

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr int64_t kWordBytes = 4;
constexpr int64_t kRecordBytes = kBufferAlignment;
using Words = std::array<Value*, kRecordBytes / kWordBytes>;

/// The buffers that are aligned, and stand still while the kernel runs.
DenseSet<const Value*> findSteadyBuffers(const Kernel& kernel) {
  DenseSet<const Value*> steady;
  for (const llvm::Argument& parameter : drop_begin(kernel.body->args(), indexOf(Input::Parameters))) {
    const auto kind = kernel.signature.arguments[parameter.getArgNo() - indexOf(Input::Parameters)].kind;
    if (kind == Argument::Kind::GlobalPointer && kernel.isDistinctObject(&parameter)) {
      steady.insert(&parameter);
    }
  }
  const auto noteWrite = [&](const Value* address) {
    if (address && address->getType()->isPointerTy() && is_contained({kGlobal, kGeneric}, addressSpaceOf(address))) {
      const Value* object = objectOf(address);
      if (object) {
        steady.erase(object);
      } else {
        steady.clear();
      }
    }
  };
  for (const Instruction& instruction : instructions(*kernel.body)) {
    // After a poll the work-item may see what the host has written, and a subroutine knows the body's arguments.
    if (isPoll(instruction) || callsSubroutine(instruction)) {
      return {};
    }
    noteWrite(addressWrittenBy(instruction));
    if (isa<CallInst>(instruction) && instruction.mayWriteToMemory()) {
      for_each(instruction.operand_values(), noteWrite);
    }
  }
  return steady;
}

/// Whether `pointer` is a whole number of records from the start of its object.
bool isAligned(const Value* pointer, const DataLayout& layout) {
  SetVector<const Value*> sources;
  sources.insert(pointer);
  for (const Value* source : growing(sources)) {
    SmallMapVector<Value*, APInt, 4> terms;
    APInt constant(64, 0);
    const auto* address = dyn_cast<GEPOperator>(source);
    if (address && address->collectOffset(layout, 64, terms, constant)) {
      if (constant.countr_zero() < Log2_64(kRecordBytes) || any_of(terms, [&](const auto& term) {
            return term.second.countr_zero() + computeKnownBits(term.first, layout).countMinTrailingZeros() <
                   Log2_64(kRecordBytes);
          })) {
        return false;
      }
      sources.insert(address->getPointerOperand());
    } else if (isa<PHINode, SelectInst>(source)) {
      sources.insert_range(drop_begin(cast<User>(source)->operand_values(), isa<SelectInst>(source) ? 1 : 0));
    } else if (!isa<llvm::Argument>(source)) {
      return false;
    }
  }
  return true;
}

/// A record is at a pointer plus a constant.
using Place = std::pair<Value*, int64_t>;

/// A load of some words of a record. They start at `word`, or up to `reach` bytes on, as `choice` says.
struct Field {
  LoadInst* load;
  Place place;
  unsigned word;
  GetElementPtrInst* choice;
  int64_t reach;
};

/// The most that `address` adds to its pointer, if that is whole words and less than a record.
std::optional<int64_t> reachOf(const GetElementPtrInst& address) {
  SmallMapVector<Value*, APInt, 4> terms;
  APInt constant(64, 0);
  if (!address.collectOffset(address.getDataLayout(), 64, terms, constant) || terms.size() != 1 || !constant.isZero()) {
    return std::nullopt;
  }
  const auto& [index, scale] = terms.front();
  const KnownBits added =
      KnownBits::mul(computeKnownBits(index, address.getDataLayout()).sextOrTrunc(64), KnownBits::makeConstant(scale));
  const bool fits = added.getMaxValue().ult(kRecordBytes) && added.countMinTrailingZeros() >= Log2_64(kWordBytes);
  return fits ? std::optional(added.getMaxValue().getSExtValue()) : std::nullopt;
}

std::optional<Field> fieldReadBy(LoadInst& load) {
  const DataLayout& layout = load.getDataLayout();
  const int64_t length = load.getType()->getPrimitiveSizeInBits() / 8;
  if (!load.isSimple() || load.getType()->isVectorTy() || (length != kWordBytes && length != 2 * kWordBytes)) {
    return std::nullopt;
  }
  Value* pointer = load.getPointerOperand();
  auto* choice = dyn_cast<GetElementPtrInst>(pointer);
  const std::optional<int64_t> reach = choice ? reachOf(*choice) : std::nullopt;
  choice = reach ? choice : nullptr;
  pointer = choice ? choice->getPointerOperand() : pointer;
  int64_t offset = 0;
  pointer = GetPointerBaseWithConstantOffset(pointer, offset, layout);
  const int64_t within = offset & (kRecordBytes - 1);
  if (within % kWordBytes != 0 || within + reach.value_or(0) + length > kRecordBytes || !isAligned(pointer, layout)) {
    return std::nullopt;
  }
  return Field{
      &load, {pointer, offset - within}, static_cast<unsigned>(within / kWordBytes), choice, reach.value_or(0)};
}

/// A record's words, from where they are known on: a load, or a phi that chooses between other readings.
struct Reading {
  Instruction* start;
  Place place;
  SmallVector<Reading*, 2> incoming;
  SmallVector<Field> fields;
  Words words{};
};

class Planner {
 public:
  explicit Planner(const Shapes& shapes) : shapes_(shapes), flow_(shapes.flow()) {}

  /// Takes the fields in the order of the flow.
  void add(const Field& field) {
    Reading* reading = findAt(field.place, *field.load);
    if (!reading) {
      reading = &readings_.emplace_back(field.load, field.place);
      byPlace_[field.place].push_back(reading);
    }
    reading->fields.push_back(field);
  }

  /// Returns the readings that spare gathers.
  SmallVector<Reading*> finish() {
    EquivalenceClasses<const Reading*> related;
    for (Reading& reading : readings_) {
      followPhi(reading);
      related.insert(&reading);
      for (const Reading* source : reading.incoming) {
        related.unionSets(&reading, source);
      }
    }
    DenseMap<const Reading*, double> gains;
    for (const Reading& reading : readings_) {
      gains[related.getLeaderValue(&reading)] += gainOf(reading);
    }
    return filter_to_vector(make_pointer_range(readings_), [&](const Reading* each) {
      const bool isAlone = hasSingleElement(related.members(each));
      return gains[related.getLeaderValue(each)] > 0 && !(isAlone && isNeighbourly(*each));
    });
  }

 private:
  Reading* findAt(const Place& place, const Instruction& user) {
    const auto& known = byPlace_[place];
    const auto* found = find_if(known, [&](const Reading* each) {
      // Lanes leave a loop at different times, which only a phi takes account of.
      const Loop* loop = flow_.loopOf(each->start->getParent());
      return (!loop || loop->contains(&user)) && flow_.facts().dominators.dominates(each->start, &user);
    });
    return found == known.end() ? nullptr : *found;
  }

  /// If a record has been read on every way to the phi that points to it, it need not be read again.
  void followPhi(Reading& reading) {
    auto* phi = dyn_cast<PHINode>(reading.place.first);
    if (!phi) {
      return;
    }
    for (const Use& pointer : phi->incoming_values()) {
      reading.incoming.push_back(
          findAt({pointer, reading.place.second}, *phi->getIncomingBlock(pointer)->getTerminator()));
    }
    if (is_contained(reading.incoming, nullptr)) {
      reading.incoming.clear();
    }
  }

  double gainOf(const Reading& reading) const {
    // A field that all lanes share is one scalar load, and so is its record.
    const auto gathers = [&](const Instruction* load) {
      return patternOf(*load, shapes_) >= Pattern::Strided ? frequencyOf(load->getParent(), flow_) : 0;
    };
    const double spared = sum_of(map_range(reading.fields, [&](const Field& each) { return gathers(each.load); }), 0.0);
    return spared - (reading.incoming.empty() ? tuning::kGathersPerRecord * gathers(reading.start) : 0);
  }

  /// Whether `neighbours` would do as well, and perhaps join several records.
  static bool isNeighbourly(const Reading& reading) {
    return reading.fields.size() > 2 && all_of(reading.fields, [&](const Field& each) {
             return !each.choice && each.load->getParent() == reading.start->getParent();
           });
  }

  const Shapes& shapes_;
  const Flow& flow_;
  std::deque<Reading> readings_;
  std::map<Place, SmallVector<Reading*, 1>> byPlace_;
};

void emitWords(Reading& reading) {
  const auto [pointer, offset] = reading.place;
  Builder builder(reading.incoming.empty() ? reading.start : cast<Instruction>(pointer));
  if (!reading.incoming.empty()) {
    std::ranges::generate(reading.words, [&] { return builder.CreatePHI(builder.getInt32Ty(), 2); });
    return;
  }
  LoadInst* record =
      builder.CreateAlignedLoad(FixedVectorType::get(builder.getInt32Ty(), reading.words.size()),
                                builder.CreatePtrAdd(pointer, builder.getInt64(offset)), Align(kWordBytes));
  record->copyMetadata(*reading.start, {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias});
  for (const auto& [index, word] : enumerate(reading.words)) {
    word = builder.CreateExtractElement(record, index);
  }
}

Value* emitField(const Field& field, const Words& words) {
  Builder builder(field.load);
  Type* type = field.load->getType();
  const auto from = [&](unsigned word) {
    Value* bits = words[word];
    if (type->getPrimitiveSizeInBits() == 64) {
      const auto widen = [&](Value* half) { return builder.CreateZExt(half, builder.getInt64Ty()); };
      bits = builder.CreateOr(widen(bits), builder.CreateShl(widen(words[word + 1]), 32));
    }
    return builder.CreateBitCast(bits, type);
  };
  if (!field.choice) {
    return from(field.word);
  }
  Value* added = emitGEPOffset(&builder, field.load->getDataLayout(), field.choice);
  const KnownBits known = computeKnownBits(added, field.load->getDataLayout());
  Value* value = nullptr;
  for (int64_t bytes = 0; bytes <= field.reach; bytes += kWordBytes) {
    if (KnownBits::eq(known, KnownBits::makeConstant(APInt(64, bytes))) != false) {
      Value* option = from(field.word + bytes / kWordBytes);
      value = value ? builder.CreateSelect(builder.CreateICmpEQ(builder.CreateTrunc(added, builder.getInt32Ty()),
                                                                builder.getInt32(bytes)),
                                           option, value)
                    : option;
    }
  }
  return value;
}

}  // namespace

Changed readRecords(Kernel& kernel, Analyses& analyses) {
  const DenseSet<const Value*> steady =
      kernel.facts().hasAlignedBuffers ? findSteadyBuffers(kernel) : DenseSet<const Value*>();
  const Shapes& shapes = analyses.shapes(*kernel.body, Extent::oneVector(kernel));
  Planner planner(shapes);
  for (BasicBlock* block : shapes.flow().blocks()) {
    for (Instruction& instruction : *block) {
      auto* load = dyn_cast<LoadInst>(&instruction);
      const std::optional<Field> field =
          load && steady.contains(objectOf(load->getPointerOperand())) ? fieldReadBy(*load) : std::nullopt;
      if (field) {
        planner.add(*field);
      }
    }
  }
  const SmallVector<Reading*> readings = planner.finish();
  for_each(make_pointee_range(readings), emitWords);
  for (const Reading* reading : readings) {
    for (const auto& [way, source] : enumerate(reading->incoming)) {
      for (const auto& [word, given] : zip_equal(reading->words, source->words)) {
        cast<PHINode>(word)->addIncoming(given, cast<PHINode>(reading->place.first)->getIncomingBlock(way));
      }
    }
  }
  for (const Reading* reading : readings) {
    for (const Field& field : reading->fields) {
      replaceAndErase(field.load, emitField(field, reading->words));
    }
  }
  if (readings.empty()) {
    return Changed::Nothing;
  }
  kernel.simplifier.dropDeadAndRepeated(*kernel.body);

  return Changed::ControlFlow;
}

}  // namespace weft::compiler
