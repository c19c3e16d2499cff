# The conda package, for rattler-build. `scripts/package --conda` builds it.

context:
  version: ${{ env.get("WEFT_RELEASE") }}
  llvm: "22.1"
  glibc: "2.28"

package:
  name: weft
  version: ${{ version }}

source:
  - path: ../..
  # Two files that are built into Weft come from Debian's packages. Neither depends on the processor or the C library.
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
    - clangxx ${{ llvm }}.*
    - cmake
    - libgcc-devel_${{ target_platform }} 14.*
    - libstdcxx-devel_${{ target_platform }} 14.*
    - lld ${{ llvm }}.*
    - ninja
    - sysroot_${{ target_platform }} ${{ glibc }}.*
  host:
    - benchmark
    - clangdev ${{ llvm }}.*
    - clhpp
    - cli11
    - fmt
    - libboost-devel
    - libhwloc
    - llvmdev ${{ llvm }}.*
    - nlohmann_json
    - ocl-icd
    - opencl-headers
    - spirv-headers
    - spirv-tools
    - xxhash
    - zlib
    - zstd
  run:
    - __glibc >=${{ glibc }}
    - libgcc >=14
    - libstdcxx >=14
  # LLVM and Clang are linked statically, and xxHash is a header.
  ignore_run_exports:
    from_package: [clangdev, llvmdev, xxhash]

tests:
  - script:
      - weft info
      - weft bench --filter '^reduction$' --executors loop --platforms none --size small
  # The environment's loader must find the driver with no variable set.
  - script:
      - python examples/blur.py
    files:
      source: [examples/blur.*]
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
