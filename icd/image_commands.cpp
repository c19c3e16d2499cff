#include "icd/enqueue.h"
#include "icd/transfers.h"
#include "platform/commands/hold.h"

namespace weft::icd {
namespace {

Region hostPixels(const void* pointer, size_t rowPitch, size_t slicePitch, const Size3& box) {
  // With one slice its pitch plays no part, and programs pass all sorts.
  return boxIn(pointer, {Size3{}.data(), rowPitch, box[2] > 1 ? slicePitch : 0}, box);
}

}  // namespace

extern "C" {

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem handle, cl_bool isBlocking, const size_t* origin,
                          const size_t* region, size_t rowPitch, size_t slicePitch, void* pointer, cl_uint waitCount,
                          const cl_event* waitList, cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    Image& image = unwrapImage(handle, enqueue.context());
    const auto [pixels, box] = boxIn(image, origin, region);
    auto copy = std::make_unique<Copy>(pixels, hostPixels(pointer, rowPitch, slicePitch, box), box);
    checkHostMayRead(image);
    enqueue.submit(CL_COMMAND_READ_IMAGE, std::move(copy), isBlocking);
  });
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem handle, cl_bool isBlocking, const size_t* origin,
                           const size_t* region, size_t rowPitch, size_t slicePitch, const void* pointer,
                           cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    Image& image = unwrapImage(handle, enqueue.context());
    const auto [pixels, box] = boxIn(image, origin, region);
    auto copy = std::make_unique<Copy>(hostPixels(pointer, rowPitch, slicePitch, box), pixels, box);
    checkHostMayWrite(image);
    enqueue.submit(CL_COMMAND_WRITE_IMAGE, std::move(copy), isBlocking);
  });
}

cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem from, cl_mem to, const size_t* fromOrigin,
                          const size_t* toOrigin, const size_t* region, cl_uint waitCount, const cl_event* waitList,
                          cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    enqueue.submit(CL_COMMAND_COPY_IMAGE, copyImage(enqueue.context(), from, to, fromOrigin, toOrigin, region));
  });
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer, const size_t* origin,
                                  const size_t* region, size_t offset, cl_uint waitCount, const cl_event* waitList,
                                  cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    enqueue.submit(CL_COMMAND_COPY_IMAGE_TO_BUFFER,
                   copyImageToBuffer(enqueue.context(), image, buffer, origin, region, offset));
  });
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset,
                                  const size_t* origin, const size_t* region, cl_uint waitCount,
                                  const cl_event* waitList, cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    enqueue.submit(CL_COMMAND_COPY_BUFFER_TO_IMAGE,
                   copyBufferToImage(enqueue.context(), buffer, image, offset, origin, region));
  });
}

cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void* colour, const size_t* origin,
                          const size_t* region, cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    enqueue.submit(CL_COMMAND_FILL_IMAGE, fillImage(enqueue.context(), image, colour, origin, region));
  });
}

void* clEnqueueMapImage(cl_command_queue queue, cl_mem handle, cl_bool isBlocking, cl_map_flags flags,
                        const size_t* origin, const size_t* region, size_t* rowPitch, size_t* slicePitch,
                        cl_uint waitCount, const cl_event* waitList, cl_event* event, cl_int* code) {
  return guarded(code, [&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    Image& image = unwrapImage(handle, enqueue.context());
    const Region pixels = boxIn(image, origin, region).region;
    require(rowPitch != nullptr && (slicePitch != nullptr || pixels.slicePitch == 0), CL_INVALID_VALUE,
            "there is nowhere to put a pitch");
    checkHostMayMap(image, flags);
    enqueue.submit(CL_COMMAND_MAP_IMAGE, Hold::of({image}), isBlocking);
    image.addMapping(pixels.start);
    store(rowPitch, pixels.rowPitch);
    store(slicePitch, pixels.slicePitch);
    return pixels.start;
  });
}

}  // extern "C"
}  // namespace weft::icd
