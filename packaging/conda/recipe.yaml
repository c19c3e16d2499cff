# The conda package, for rattler-build. `scripts/package --conda` builds it.

context:
  version: ${{ env.get("WEFT_RELEASE") }}
  llvm: "22.1"
  glibc: "2.34"
  gcc: "16"

package:
  name: weft
  version: ${{ version }}

source:
  - path: ../..
  # Three files come from Debian's packages, and none depends on the processor or the C library. conda-forge lacks
  # libclc and Chart.js, and its OpenCL C++ bindings do not compile as C++20.
  - path: /usr/include/CL/opencl.hpp
    target_directory: CL
  - path: /usr/lib/clc/nvptx64--.bc
    target_directory: debian
  - path: /usr/share/javascript/chart.js/chart.min.js
    target_directory: debian
  - path: /usr/share/doc/libclc-22/copyright
    target_directory: debian/libclc
  - path: /usr/share/doc/libjs-chart.js/copyright
    target_directory: debian/chart.js

build:
  number: 0
  skip: not linux
  script:
    file: build.sh
    env:
      CCACHE_DIR: ${{ env.get("CCACHE_DIR") }}

requirements:
  build:
    - ccache
    - cmake
    - ninja
  # The Clang that is linked in also compiles Weft, so it and its C and C++ libraries are here.
  host:
    - benchmark
    - clangdev ${{ llvm }}.*
    - cli11
    - fmt
    - libboost-devel
    - libgcc-devel_${{ target_platform }} ${{ gcc }}.*
    - libhwloc
    - libstdcxx-devel_${{ target_platform }} ${{ gcc }}.*
    - lld ${{ llvm }}.*
    - llvmdev ${{ llvm }}.*
    - nlohmann_json
    - ocl-icd
    - opencl-headers
    - spirv-headers
    - spirv-tools
    - sysroot_${{ target_platform }} ${{ glibc }}.*
    - xxhash
    - zlib
    - zstd
  run:
    - __glibc >=${{ glibc }}
    - ${{ pin_compatible("benchmark", upper_bound="x.x.x") }}
    - libgcc >=${{ gcc }}
    - libstdcxx >=${{ gcc }}
  # LLVM and Clang are linked statically, and xxHash is a header.
  ignore_run_exports:
    from_package: [clangdev, llvmdev, xxhash]

tests:
  - script:
      - weft info
      - weft bench --filter '^reduction$' --executors loop --platforms none --size small
  # The environment's loader must find the driver with no variable set.
  - script:
      - python "$PREFIX/share/doc/weft/examples/blur.py"
    requirements:
      run: [pyopencl]

about:
  summary: An OpenCL driver for multicore CPUs
  license: MIT
  license_file:
    - LICENSE
    - NOTICES.md
    - debian/libclc/copyright
    - debian/chart.js/copyright
