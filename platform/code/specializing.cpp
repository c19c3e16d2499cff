// The part of `KernelCode` that decides which full variants to compile and when, and carries that between processes.

#include <thread>

#include "executors/system/per_process.h"
#include "platform/code/compiling.h"
#include "platform/code/executable.h"
#include "platform/code/kernel_code.h"

namespace weft::platform {

namespace {

using Depth = Assumptions::Depth;

std::vector<Recipe>::iterator findRecipe(std::vector<Recipe>& recipes, const compiler::KernelSignature& kernel,
                                         const Facts& facts) {
  return std::ranges::find_if(recipes, [&](const Recipe& each) { return each.assumptionsFor(kernel).holdFor(facts); });
}

}  // namespace

Recipe KernelCode::recipeFor(const Facts& facts) const {
  const unsigned number = specializations_ + 1;
  Recipe recipe{facts,
                number <= kVariantsOnValues ? Depth::Values
                : number < kMostVariants    ? Depth::Shape
                                            : Depth::Cheap,
                history_.isUnsteady()};
  recipe.facts.contents.clear();
  return recipe;
}

bool KernelCode::want(const Facts& facts) {
  const std::lock_guard lock(mutex_);
  const unsigned here = executors::processGeneration();
  if (specializations_ >= kMostVariants || specializingIn_ == here) {
    return false;
  }
  // Code for the recipe of an earlier process may be partly in the cache, and suits later ones too.
  const auto known = findRecipe(remembered_, signature_, facts);
  wanted_ = known != remembered_.end() ? *known : recipeFor(facts);
  if (known != remembered_.end()) {
    remembered_.erase(known);
  }
  recipes_.push_back(*wanted_);
  ++specializations_;
  specializingIn_ = here;
  return true;
}

void KernelCode::compileWanted() {
  std::unique_lock lock(mutex_);
  const std::optional<Recipe> recipe = std::exchange(wanted_, std::nullopt);
  if (!recipe) {
    return;
  }
  compilingSince_ = Clock::now();
  lock.unlock();
  // A process may end without `exit`.
  executable_.remember();
  if (!reportFailureOf([&] { compile(full_, recipe->assumptionsFor(signature_)); })) {
    specializations_ = kMostVariants;
  }
  lock.lock();
  news_ += (Clock::now() - *std::exchange(compilingSince_, std::nullopt)).count();
  needed_ = {};
  lost_ = *quickTime_ = 0;
  lock.unlock();
  executable_.remember();
  specializingIn_ = kNowhere;
}

bool KernelCode::isCached(const Recipe& recipe) const {
  return isCodeCached(executable_.digest(), signature_,
                      variantFor(compiler::Variant::Effort::Full, recipe.assumptionsFor(signature_)));
}

const KernelCode::Variant* KernelCode::loadRemembered(const Facts& facts) {
  std::unique_lock lock(mutex_);
  const auto known = findRecipe(remembered_, signature_, facts);
  if (known == remembered_.end()) {
    if (history_.launches() == 1 && !remembered_.empty()) {
      history_.compareWith(remembered_.back());
    }
    return nullptr;
  }
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the list may change once it is unlocked.
  const Recipe recipe = *known;
  lock.unlock();
  if (isCached(recipe)) {
    const Compiling compiling;
    reportFailureOf([&] { compile(full_, recipe.assumptionsFor(signature_)); });
  }
  return findFull(facts);
}

void KernelCode::prepareFirstLaunch(const Facts& facts, bool mustBeFull) {
  std::unique_lock lock(mutex_);
  const Clock::duration patience(lost_);
  const bool isOverdue = patience >= std::max(needed_, kLeastCompileTime);
  lock.unlock();
  if (!mustBeFull && !isOverdue) {
    return;
  }
  want(facts);
  if (mustBeFull || !executable_.improveInBackground([this] { compileWanted(); }, nullptr)) {
    const Compiling compiling;
    compileWanted();
  }
  const Clock::time_point start = Clock::now();
  while (specializingIn_ == executors::processGeneration() && Clock::now() - start < patience) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

void KernelCode::learn(Lesson lesson) {
  lost_ = *quickTime_ = lesson.lost.count();
  needed_ = lesson.needed;
  remembered_ = std::move(lesson.recipes);
}

void KernelCode::resume() {
  if (Clock::duration(lost_) >= kLeastCompileTime && !remembered_.empty() && !isCached(remembered_.back()) &&
      want(Facts(remembered_.back().facts))) {
    executable_.improveInBackground([this] { compileWanted(); }, quickTime_);
  }
}

Lesson KernelCode::lesson() {
  const std::lock_guard lock(mutex_);
  Lesson lesson{Clock::duration(lost_), std::max(needed_, compileTime_.load() / 2), remembered_};
  lesson.recipes.insert(lesson.recipes.end(), recipes_.begin(), recipes_.end());
  if (compilingSince_) {
    // A wait that came to nothing is lost too, so the next is twice as long.
    const Clock::duration thrownAway = Clock::now() - *compilingSince_;
    lesson.lost += thrownAway;
    lesson.needed = std::max(lesson.needed, thrownAway);
    news_ += thrownAway.count();
  }
  if (history_.launches() > 0 && findRecipe(lesson.recipes, signature_, history_.latest()) == lesson.recipes.end()) {
    lesson.recipes.push_back(recipeFor(history_.latest()));
  }
  lesson.recipes.erase(lesson.recipes.begin(),
                       lesson.recipes.end() - std::min<size_t>(lesson.recipes.size(), kMostVariants));
  return lesson;
}

unsigned KernelCode::compileForCache(const std::vector<Recipe>& recipes) {
  return std::ranges::count_if(recipes, [&](const Recipe& recipe) {
    return !isCached(recipe) && reportFailureOf([&] {
      executable_.generateCode(signature_,
                               variantFor(compiler::Variant::Effort::Full, recipe.assumptionsFor(signature_)));
    });
  });
}

}  // namespace weft::platform
