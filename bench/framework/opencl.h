#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <memory>
#include <string_view>

#include "bench/framework/device.h"

namespace weft::bench {

/// The first device of the first platform that has one. The harness shows each process a single driver.
cl::Device firstDevice();

bool isSpirv(std::string_view bytes);

/// `source` is OpenCL C or a SPIR-V module. Throws the build log if it does not compile.
cl::Program buildProgram(const cl::Context& context, std::string_view source, const std::string& options = {});

std::unique_ptr<Device> openFirstDevice();

}  // namespace weft::bench
