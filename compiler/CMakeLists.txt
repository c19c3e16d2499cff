# The tools are the build machine's. A cross build takes the libraries and headers from the same place in its sysroot.
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22 NO_CMAKE_FIND_ROOT_PATH)
set(back_end native)
if(CMAKE_CROSSCOMPILING)
  set(back_end ${CMAKE_SYSTEM_PROCESSOR})
endif()

# LLVM and Clang are linked statically: a shared LLVM clashes with the one that another driver brings.
execute_process(
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-config --link-static --libfiles
          ${back_end} passes runtimedyld executionengine irreader linker option coverage lto frontenddriver frontendhlsl
          frontendopenmp windowsdriver plugins debuginfodwarf
  OUTPUT_VARIABLE llvm_archives OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(llvm_archives)
list(FILTER llvm_archives EXCLUDE REGEX "Polly")
set(clang_archives CodeGen Frontend Driver Options Parse Serialization Sema Analysis AnalysisLifetimeSafety APINotes
    Edit ASTMatchers AST Support Lex Basic)
list(TRANSFORM clang_archives REPLACE "(.+)" "${LLVM_LIBRARY_DIR}/libclang\\1.a")
foreach(paths clang_archives llvm_archives LLVM_INCLUDE_DIRS)
  list(TRANSFORM ${paths} PREPEND "${CMAKE_SYSROOT}")
endforeach()

add_library(weft_llvm INTERFACE)
target_include_directories(weft_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(weft_llvm INTERFACE ${clang_archives} ${llvm_archives} z -l:libzstd.so.1 Threads::Threads)

add_library(weft_compiler STATIC)
weft_sources(sources)
target_sources(weft_compiler PRIVATE ${sources})
target_link_libraries(weft_compiler PRIVATE weft_llvm)
# See isolation.cpp.
target_link_options(weft_compiler INTERFACE
  LINKER:--wrap=_Znwm,--wrap=_Znam,--wrap=_ZnwmSt11align_val_t,--wrap=_ZnwmSt11align_val_tRKSt9nothrow_t)
# See keep_signed_zeros.cpp and widen_shuffles.cpp.
foreach(symbol IN ITEMS
    _ZN4llvm18matchSelectPatternEPNS_5ValueERS1_S2_PNS_11Instruction7CastOpsEj
    _ZN4llvm12SelectionDAG8LegalizeEv
    _ZN4llvm12SelectionDAG10LegalizeOpEPNS_6SDNodeERNS_14SmallSetVectorIS2_Lj16EEE
    _ZN4llvm12SelectionDAG16getVectorShuffleENS_3EVTERKNS_5SDLocENS_7SDValueES5_NS_8ArrayRefIiEE)
  target_link_options(weft_compiler INTERFACE LINKER:--wrap=${symbol},--undefined=__wrap_${symbol})
endforeach()
target_precompile_headers(weft_compiler PRIVATE
  <llvm/Analysis/LoopInfo.h> <llvm/Analysis/ValueTracking.h> <llvm/IR/Dominators.h> <llvm/IR/IRBuilder.h>
  <llvm/IR/InstIterator.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h> <llvm/IR/PassManager.h>
  <llvm/IR/PatternMatch.h> <llvm/Transforms/Utils/BasicBlockUtils.h> <llvm/Transforms/Utils/Cloning.h>
  <llvm/Transforms/Utils/Local.h>)

add_subdirectory(frontend)
add_subdirectory(builtins)
add_subdirectory(spirv)
if(WEFT_TESTS)
  add_subdirectory(tools)
  add_subdirectory(tests)
endif()
