#pragma once

#include <filesystem>
#include <string>

#include "bench/harness/drivers.h"
#include "icd/control.h"

namespace weft::cli {

/// The driver that belongs to this program: ../lib/libweft.so. Throws if it is not there.
std::filesystem::path driverLibrary();

/// The layer of the loader that times other drivers. Throws if it is not there.
std::filesystem::path timingLayer();

/// A value of OCL_ICD_VENDORS with which the loader finds that driver and no other.
std::string driverVendors();

/// The columns of that driver that are among `executors`, slowest first.
std::vector<bench::Driver> executorDrivers(const std::vector<std::string>& executors);

/// These load the driver, without the OpenCL loader.
void* driverFunction(const char* extensionFunction);
const control::Control& driverControl();

}  // namespace weft::cli
