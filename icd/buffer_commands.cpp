#include "icd/enqueue.h"
#include "icd/transfers.h"
#include "platform/commands/hold.h"

namespace weft::icd {
namespace {

Region hostRange(const void* pointer) {
  require(pointer != nullptr, CL_INVALID_VALUE, "the host pointer is null");
  return Region::at(pointer);
}

}  // namespace

extern "C" {

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem handle, cl_bool isBlocking, size_t offset, size_t size,
                           void* pointer, cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    Memory& buffer = unwrapBuffer(handle, enqueue.context());
    auto copy = std::make_unique<Copy>(rangeIn(buffer, offset, size), hostRange(pointer), Size3{size, 1, 1});
    checkHostMayRead(buffer);
    enqueue.submit(CL_COMMAND_READ_BUFFER, std::move(copy), isBlocking);
  });
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem handle, cl_bool isBlocking, size_t offset, size_t size,
                            const void* pointer, cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    Memory& buffer = unwrapBuffer(handle, enqueue.context());
    auto copy = std::make_unique<Copy>(hostRange(pointer), rangeIn(buffer, offset, size), Size3{size, 1, 1});
    checkHostMayWrite(buffer);
    enqueue.submit(CL_COMMAND_WRITE_BUFFER, std::move(copy), isBlocking);
  });
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem handle, cl_bool isBlocking, const size_t* origin,
                               const size_t* hostOrigin, const size_t* region, size_t rowPitch, size_t slicePitch,
                               size_t hostRowPitch, size_t hostSlicePitch, void* pointer, cl_uint waitCount,
                               const cl_event* waitList, cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    Memory& buffer = unwrapBuffer(handle, enqueue.context());
    const Size3 box = readBox(region);
    auto copy = std::make_unique<Copy>(boxIn(buffer, {origin, rowPitch, slicePitch}, box),
                                       boxIn(pointer, {hostOrigin, hostRowPitch, hostSlicePitch}, box), box);
    checkHostMayRead(buffer);
    enqueue.submit(CL_COMMAND_READ_BUFFER_RECT, std::move(copy), isBlocking);
  });
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem handle, cl_bool isBlocking, const size_t* origin,
                                const size_t* hostOrigin, const size_t* region, size_t rowPitch, size_t slicePitch,
                                size_t hostRowPitch, size_t hostSlicePitch, const void* pointer, cl_uint waitCount,
                                const cl_event* waitList, cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    Memory& buffer = unwrapBuffer(handle, enqueue.context());
    const Size3 box = readBox(region);
    auto copy = std::make_unique<Copy>(boxIn(pointer, {hostOrigin, hostRowPitch, hostSlicePitch}, box),
                                       boxIn(buffer, {origin, rowPitch, slicePitch}, box), box);
    checkHostMayWrite(buffer);
    enqueue.submit(CL_COMMAND_WRITE_BUFFER_RECT, std::move(copy), isBlocking);
  });
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t fromOffset, size_t toOffset,
                           size_t size, cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    enqueue.submit(CL_COMMAND_COPY_BUFFER, copyBuffer(enqueue.context(), from, to, fromOffset, toOffset, size));
  });
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to, const size_t* fromOrigin,
                               const size_t* toOrigin, const size_t* region, size_t fromRowPitch, size_t fromSlicePitch,
                               size_t toRowPitch, size_t toSlicePitch, cl_uint waitCount, const cl_event* waitList,
                               cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    enqueue.submit(CL_COMMAND_COPY_BUFFER_RECT,
                   copyBufferRect(enqueue.context(), from, to, {fromOrigin, fromRowPitch, fromSlicePitch},
                                  {toOrigin, toRowPitch, toSlicePitch}, region));
  });
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern, size_t patternSize,
                           size_t offset, size_t size, cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    enqueue.submit(CL_COMMAND_FILL_BUFFER, fillBuffer(enqueue.context(), buffer, pattern, patternSize, offset, size));
  });
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem handle, cl_bool isBlocking, cl_map_flags flags, size_t offset,
                         size_t size, cl_uint waitCount, const cl_event* waitList, cl_event* event, cl_int* code) {
  return guarded(code, [&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    Memory& buffer = unwrapBuffer(handle, enqueue.context());
    require(size > 0, CL_INVALID_VALUE, "the size is 0");
    std::byte* start = rangeIn(buffer, offset, size).start;
    checkHostMayMap(buffer, flags);
    enqueue.submit(CL_COMMAND_MAP_BUFFER, Hold::of({buffer}), isBlocking);
    buffer.addMapping(start);
    return start;
  });
}

}  // extern "C"
}  // namespace weft::icd
