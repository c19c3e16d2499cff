#include "executors/system/stack.h"

#include <boost/context/detail/fcontext.hpp>

namespace weft::executors {

namespace context = boost::context::detail;

void callOnStack(Arena& arena, size_t bytes, const std::function<void()>& work) {
  const auto enter = [](context::transfer_t caller) {
    (*static_cast<const std::function<void()>*>(caller.data))();
    context::jump_fcontext(caller.fctx, nullptr);
  };
  std::byte* top = arena.reserve(bytes) + bytes;
  context::jump_fcontext(context::make_fcontext(top, bytes, enter), const_cast<std::function<void()>*>(&work));
}

}  // namespace weft::executors
