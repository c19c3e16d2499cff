#include <fstream>
#include <sstream>

#include "compiler/frontend/tests/refusal.h"

namespace weft::compiler {
namespace {

std::string fixture(const std::string& name) {
  std::ostringstream bytes;
  bytes << std::ifstream(WEFT_FIXTURES "/" + name, std::ios::binary).rdbuf();
  return bytes.str();
}

testing::AssertionResult isBadBinary(const std::string& binary, std::string_view text = "") {
  return isRefused([&] { loadBinary(binary); }, Error::Cause::Binary, text);
}

TEST(Binary, OfFormatVersion1StillOpens) {
  const Program stored = loadBinary(fixture("format_1.bin"));
  const KernelSignature& kernel = stored.kernels.at(0);
  EXPECT_EQ(kernel.name, "k");
  EXPECT_EQ(kernel.arguments.at(1).name, "factor");
  EXPECT_EQ(kernel.arguments.at(1).offset, 8U);
  EXPECT_EQ(kernel.requiredLocalSize, (Size3{4, 1, 1}));
  EXPECT_EQ(link(std::array{&stored}, "").program.kernels.at(0).localBytes, 16U);
}

TEST(Binary, OfFormatVersion2StillOpens) {
  const KernelSignature kernel = loadBinary(fixture("format_2.bin")).kernels.at(0);
  EXPECT_TRUE(kernel.hasDebugInformation);
  EXPECT_EQ(kernel.arguments.at(0).typeName, "Volume");
  EXPECT_EQ(kernel.arguments.at(0).imageType, "image3d_t");
  EXPECT_EQ(kernel.arguments.at(1).name, "width");
}

TEST(Binary, AsksForSteppingOnlyIfTheApplicationDid) {
  const auto asks = [](const char* options) {
    return loadBinary(saveBinary(build("kernel void k() {}", options).program)).kernels.at(0).hasDebugInformation;
  };
  EXPECT_FALSE(asks("-gnames-only"));
  EXPECT_TRUE(asks("-gnames-only -g"));
  EXPECT_FALSE(asks("-g -gline-tables-only"));
}

TEST(Binary, KeepsAllOfAProgram) {
  const std::string binary = saveBinary(build(fixture("format_1.cl"), "").program);
  EXPECT_TRUE(saveBinary(loadBinary(binary)) == binary);
}

TEST(Binary, IsRefusedAfterAnyCutOrChangedByte) {
  const std::string binary = fixture("format_1.bin");
  for (size_t at = 0; at < binary.size(); at += at < 64 ? 1 : 37) {
    std::string changed = binary;
    changed[at] ^= 1;
    ASSERT_TRUE(isBadBinary(changed)) << at;
    ASSERT_TRUE(isBadBinary(binary.substr(0, at))) << at;
  }
}

TEST(Binary, SaysWhatIsWrong) {
  std::string newer = fixture("format_1.bin");
  newer.at(8) = 99;
  EXPECT_TRUE(isBadBinary(newer, "format version 99"));
  EXPECT_TRUE(isBadBinary("\177ELF", "not one of Weft's"));
  Program overrunning = loadBinary(fixture("format_1.bin"));
  overrunning.kernels.at(0).arguments.at(0).offset = 1000;
  EXPECT_TRUE(isBadBinary(saveBinary(overrunning), "contradicts itself"));
}

}  // namespace
}  // namespace weft::compiler
