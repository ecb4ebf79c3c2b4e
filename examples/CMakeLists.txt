# Three applications: two on the solvers, and one with a recurrence of its own.

add_library(example_support STATIC support.c)
target_include_directories(example_support PUBLIC .)
target_link_libraries(example_support PUBLIC sprat::sprat sprat::io m)
if(SPRAT_OPENMP AND OpenMP_C_FOUND)
  target_link_libraries(example_support PUBLIC OpenMP::OpenMP_C)
else()
  target_compile_options(example_support PUBLIC -fopenmp-simd)
endif()

# Under the sanitizers clang cannot vectorise the simd loops, and would warn of each.
target_compile_options(example_support PUBLIC $<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>)

# The plain loop deserves this machine's instructions. The examples are not installed.
include(CheckCCompilerFlag)
check_c_compiler_flag(-march=native SPRAT_HAS_NATIVE)
target_compile_options(example_support PUBLIC $<$<BOOL:${SPRAT_HAS_NATIVE}>:-march=native>)

file(GLOB softbody CONFIGURE_DEPENDS softbody/*.c)
add_executable(softbody ${softbody})
add_executable(lsqr lsqr.c)
add_executable(lanczos lanczos.c multiplier.c tridiagonal.c)
foreach(example softbody lsqr lanczos)
  target_link_libraries(${example} PRIVATE example_support)
endforeach()

if(SPRAT_TESTS AND NOT CMAKE_CROSSCOMPILING)
  find_program(PYTEST NAMES pytest-3 pytest REQUIRED)
  add_test(NAME examples COMMAND ${PYTEST} -q -p no:cacheprovider ${PROJECT_SOURCE_DIR}/tests/examples)
  set_tests_properties(examples PROPERTIES ENVIRONMENT
    "SPRAT_EXAMPLES=${CMAKE_CURRENT_BINARY_DIR};PYTHONDONTWRITEBYTECODE=1")
endif()
