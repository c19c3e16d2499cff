#pragma once

// Checks copies and fills, whether they are to be enqueued or recorded, and returns their work.

#include "icd/memory.h"
#include "platform/commands/transfer.h"

namespace weft::icd {

/// Where a box begins in a buffer or in host memory. A pitch of 0 means that there are no gaps.
struct Rectangle {
  const size_t* origin;
  size_t rowPitch;
  size_t slicePitch;
};

Size3 readBox(const size_t* region);
Region rangeIn(Memory& buffer, size_t offset, size_t size);
Region boxIn(Memory& buffer, const Rectangle& rectangle, const Size3& box);
Region boxIn(const void* hostPointer, const Rectangle& rectangle, const Size3& box);

struct ImageBox {
  Region region;
  Size3 box;
};

ImageBox boxIn(Image& image, const size_t* origin, const size_t* region);

std::unique_ptr<Work> copyBuffer(const Context& context, cl_mem from, cl_mem to, size_t fromOffset, size_t toOffset,
                                 size_t size);
std::unique_ptr<Work> copyBufferRect(const Context& context, cl_mem from, cl_mem to, const Rectangle& fromRectangle,
                                     const Rectangle& toRectangle, const size_t* region);
std::unique_ptr<Work> fillBuffer(const Context& context, cl_mem buffer, const void* pattern, size_t patternSize,
                                 size_t offset, size_t size);

std::unique_ptr<Work> copyImage(const Context& context, cl_mem from, cl_mem to, const size_t* fromOrigin,
                                const size_t* toOrigin, const size_t* region);
std::unique_ptr<Work> copyImageToBuffer(const Context& context, cl_mem image, cl_mem buffer, const size_t* origin,
                                        const size_t* region, size_t offset);
std::unique_ptr<Work> copyBufferToImage(const Context& context, cl_mem buffer, cl_mem image, size_t offset,
                                        const size_t* origin, const size_t* region);
std::unique_ptr<Work> fillImage(const Context& context, cl_mem image, const void* colour, const size_t* origin,
                                const size_t* region);

std::unique_ptr<Work> copyShared(const void* from, void* to, size_t size);
std::unique_ptr<Work> fillShared(void* to, const void* pattern, size_t patternSize, size_t size);

}  // namespace weft::icd
