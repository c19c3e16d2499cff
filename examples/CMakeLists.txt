if(NOT WEFT_TESTS OR CMAKE_CROSSCOMPILING)
  return()
endif()

find_package(OpenCL REQUIRED)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

add_executable(nbody_mpi nbody_mpi/nbody_mpi.cpp)
target_link_libraries(nbody_mpi PRIVATE OpenCL::OpenCL MPI::MPI_CXX)
set_target_properties(nbody_mpi PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
weft_add_test(nbody_mpi COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/nbody_mpi/test.sh $<TARGET_FILE:nbody_mpi>
  CONFIGURATIONS loop)
