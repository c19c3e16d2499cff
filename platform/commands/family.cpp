#include "platform/commands/family.h"

#include "compiler/language.h"
#include "platform/limits.h"

namespace weft::platform {

std::shared_ptr<Family> Family::found(Program& program, const Device& device) {
  const DeviceQueues& known = program.context().deviceQueues();
  std::vector<Ref<Queue>> queues = known.allOf(device);
  if (queues.empty()) {
    return nullptr;
  }
  return std::make_shared<Family>(Program::Attachment(program), std::move(queues), known.defaultFor(device));
}

Queue* Family::queue(uint64_t handle) const {
  const auto found = std::ranges::find(queues, std::bit_cast<Queue*>(handle), &Ref<Queue>::get);
  return found != queues.end() ? found->get() : nullptr;
}

std::shared_ptr<DeviceEvent> Family::event(uint64_t handle) const {
  const auto found = events.find(handle);
  return found != events.end() ? found->second : nullptr;
}

uint64_t Family::add(std::shared_ptr<DeviceEvent> event) {
  return events.size() < kMaxDeviceEvents ? events.emplace(++lastHandle, std::move(event)).first->first : 0;
}

const Kernel& Family::block(uint64_t number) {
  Ref<Kernel>& kernel = blocks[number];
  if (!kernel) {
    kernel = make<Kernel>(attachment.program(), std::string(compiler::kBlockKernelPrefix) + std::to_string(number));
  }
  return *kernel;
}

}  // namespace weft::platform
