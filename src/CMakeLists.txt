# libsprat, shared (sprat::sprat) and static (sprat::static), from one set of objects.

function(sprat_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} PRIVATE . ../include)
  # Only the kernels' own fused multiply-adds may round once: the bits must not follow the optimiser.
  target_compile_options(${name} PRIVATE -ffp-contract=off)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    target_compile_options(${name} PRIVATE -O3)
  endif()
  set(objects ${objects} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

file(GLOB core CONFIGURE_DEPENDS base/*.c simd/*.c encoding/*.c plan/*.c run/*.c matrix/*.c
  format/*.c saved/*.c stream/*.c)
sprat_objects(sprat_core ${core})
target_compile_definitions(sprat_core PRIVATE SPRAT_VERSION="${PROJECT_VERSION}")

# Kernels are compiled once per instruction set and scalar type. Only they get -m flags.
include(CheckCSourceCompiles)
check_c_source_compiles("int main(void) { return !__x86_64__; }" SPRAT_X86_64)
check_c_source_compiles("int main(void) { return !__aarch64__; }" SPRAT_AARCH64)
set(isas portable)
if(SPRAT_X86_64)
  list(APPEND isas avx2 avx512)
  set(avx2_flags -mavx2 -mfma -mbmi2 -mpopcnt)
  set(avx512_flags ${avx2_flags} -mavx512f -mavx512vl -mavx512bw -mavx512dq)
  # Skylake's microcode decodes a loop slowly if one of its jumps touches a 32-byte boundary.
  include(CheckCCompilerFlag)
  if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    set(jump_flag -Wa,-mbranches-within-32B-boundaries)
  else()
    set(jump_flag -mbranches-within-32B-boundaries)
  endif()
  check_c_compiler_flag(${jump_flag} SPRAT_ALIGNS_JUMPS)
elseif(SPRAT_AARCH64)
  list(APPEND isas neon)
endif()
file(GLOB kernels CONFIGURE_DEPENDS encoding/kernel/*.c)
foreach(isa ${isas})
  foreach(scalar f64 f32 c64 c32)
    set(name sprat_${isa}_${scalar})
    sprat_objects(${name} ${kernels})
    target_compile_definitions(${name} PRIVATE
      ISA_HEADER="simd/${isa}.h" SCALAR_${scalar} KERNEL_SUFFIX=${isa}_${scalar})
    # The kernels are unrolled and vectorised by hand; -O3 would only copy their loops.
    target_compile_options(${name} PRIVATE ${${isa}_flags} -O2 -fno-tree-vectorize
      $<$<BOOL:${SPRAT_ALIGNS_JUMPS}>:${jump_flag}>)
  endforeach()
endforeach()

find_package(Threads REQUIRED)
add_library(sprat SHARED ${objects})
add_library(sprat_static STATIC ${objects})
add_library(sprat::sprat ALIAS sprat)
add_library(sprat::static ALIAS sprat_static)
set_target_properties(sprat PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
set_target_properties(sprat_static PROPERTIES OUTPUT_NAME sprat EXPORT_NAME static)
foreach(library sprat sprat_static)
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PRIVATE Threads::Threads m)
  if(SPRAT_OPENMP AND OpenMP_C_FOUND)
    target_link_libraries(${library} PRIVATE OpenMP::OpenMP_C)
  endif()
endforeach()
if(SPRAT_OPENMP AND OpenMP_C_FOUND)
  target_link_libraries(sprat_core PRIVATE OpenMP::OpenMP_C)
endif()
