#!/usr/bin/env bash
# What recipe.yaml runs. rattler-build sets the variables.
set -euo pipefail

# Unlike Debian 12's, these headers declare fmt::format in fmt/core.h, and command buffers, only on request.
# The driver has its own C++ library, since a program from outside the environment may have loaded an older one.
cmake -S . -B build -G Ninja \
  -DCMAKE_C_COMPILER="$PREFIX/bin/clang" -DCMAKE_CXX_COMPILER="$PREFIX/bin/clang++" \
  -DCMAKE_CXX_FLAGS='-DFMT_DEPRECATED_HEAVY_CORE -DCL_ENABLE_BETA_EXTENSIONS' \
  -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_INSTALL_RPATH="$PREFIX/lib" \
  -DCMAKE_EXE_LINKER_FLAGS="-L$PREFIX/lib" -DCMAKE_SHARED_LINKER_FLAGS="-L$PREFIX/lib -static-libstdc++" \
  -DWEFT_LIBCLC="$SRC_DIR/debian/nvptx64--.bc" -DWEFT_CHART_JS="$SRC_DIR/debian/chart.min.js"
cmake --build build --parallel "$CPU_COUNT"
cmake --install build --strip
