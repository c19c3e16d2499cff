#include "conformance/language/evaluate.h"

namespace weft::test {
namespace {

/// What `printf(arguments)` prints, and then what it returns.
std::string printed(const std::string& arguments) {
  testing::internal::CaptureStdout();
  const int result = outputOf<int>("*out = printf(" + arguments + ");", 1, "-w")[0];
  return testing::internal::GetCapturedStdout() + " -> " + std::to_string(result);
}

TEST(Printf, FormatsScalarsAsCDoes) {
  EXPECT_EQ(printed(R"("%5d|%-4u|%#x|%c|%.3s|%%|%+hhd|%lu", -42, 7, 255, 'z', "texts", 200, -1L)"),
            "  -42|7   |0xff|z|tex|%|-56|18446744073709551615 -> 0");
  EXPECT_EQ(printed(R"("%.2f %e %g %a %F", 2.5f, 1024.0, 0.5h, 1.5f, INFINITY)"),
            "2.50 1.024000e+03 0.5 0x1.8p+0 INF -> 0");
}

TEST(Printf, SeparatesAVectorsComponentsWithCommas) {
  EXPECT_EQ(printed(R"("%v2hhd %#v3hx %.1v4hlf %v2lg", (char2)(1, -2), (short3)(3, 4, -5), (float4)(0.5f, 1, 2, 3),
                       (double2)(1e100, 2))"),
            "1,-2 0x3,0x4,0xfffb 0.5,1.0,2.0,3.0 1e+100,2 -> 0");
}

TEST(Printf, RefusesAFormatThatDoesNotFit) {
  for (const char* arguments : {R"("%d %d", 1)", R"("%v4hld", 1)", R"("%n", 0)", R"("%")", R"("%999999999d", 1)",
                                R"("%s", 1)", R"("%v2s", (long2)1)"}) {
    EXPECT_EQ(printed(arguments), " -> -1") << arguments;
  }
}

}  // namespace
}  // namespace weft::test
