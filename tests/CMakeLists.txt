# The core's tests, through the public API only. docs/testing.md says how to run and replay them.

find_package(Threads REQUIRED)

file(GLOB support CONFIGURE_DEPENDS core/support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC core)
target_link_libraries(test_support PUBLIC sprat Threads::Threads m)
if(SPRAT_CMOCKA)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
  target_link_libraries(test_support PUBLIC PkgConfig::CMOCKA)
else()
  target_compile_definitions(test_support PRIVATE WITHOUT_CMOCKA)
endif()
if(WIN32)
  target_sources(test_support PRIVATE core/windows/posix.c)
  target_include_directories(test_support PUBLIC core/windows)
  target_compile_options(test_support PUBLIC "SHELL:-include sys/mman.h")
endif()
if(SPRAT_OPENMP AND OpenMP_C_FOUND)
  target_link_libraries(test_support PUBLIC OpenMP::OpenMP_C)
endif()

# Adds the test core.NAME, which runs core/PROGRAM.c with the given environment.
function(core_test name program)
  if(NOT TARGET test_${program})
    add_executable(test_${program} core/${program}.c)
    target_link_libraries(test_${program} PRIVATE test_support)
  endif()
  cmake_parse_arguments(PARSE_ARGV 2 given "" "" CONFIGURATIONS)
  add_test(NAME core.${name} COMMAND test_${program} CONFIGURATIONS ${given_CONFIGURATIONS})
  set_tests_properties(core.${name} PROPERTIES SKIP_RETURN_CODE 77
    ENVIRONMENT "OMP_WAIT_POLICY=passive;${given_UNPARSED_ARGUMENTS}")
endfunction()

foreach(program threads structures products updates failures memory concurrency plans far_offsets
                schedules exceptions edges bad_arrays bad_calls)
  core_test(${program} ${program})
endforeach()

set(isas portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND isas avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  list(APPEND isas neon)
endif()
foreach(isa ${isas})
  core_test(kernels.${isa} kernels SPRAT_ISA=${isa})
endforeach()
# The one exception: this test answers for the processor, in its own copy of the library.
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  target_link_libraries(test_kernels PRIVATE sprat_static)
  target_link_options(test_kernels PRIVATE LINKER:--wrap=sprat_fetching_for
    LINKER:--whole-archive $<TARGET_FILE:sprat_static> LINKER:--no-whole-archive)
endif()

file(GLOB parts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM parts REPLACE /.* "")
list(REMOVE_ITEM parts adapters cli cuda io) # these need more than libsprat
if(WIN32)
  list(REMOVE_ITEM parts run) # it needs aligned_alloc
endif()
foreach(part ${parts})
  add_subdirectory(${part})
endforeach()

# Only `ctest -C slow` runs it.
if(NOT WIN32)
  core_test(huge huge CONFIGURATIONS slow)
  set_tests_properties(core.huge PROPERTIES LABELS slow RUN_SERIAL TRUE TIMEOUT 3600)
endif()

if(NOT CMAKE_C_FLAGS MATCHES -fsanitize AND CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  add_test(NAME core.symbols COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DSHARED=$<TARGET_FILE:sprat>
    -DSTATIC=$<TARGET_FILE:sprat_static> -DHEADERS=${PROJECT_SOURCE_DIR}/include
    -P ${CMAKE_CURRENT_SOURCE_DIR}/core/symbols.cmake)
endif()

if(NOT CMAKE_CROSSCOMPILING AND CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  set(users "")
  foreach(target test_products sprat_command sprat_petsc)
    if(TARGET ${target})
      list(APPEND users $<TARGET_FILE:${target}>)
    endif()
  endforeach()
  add_test(NAME build.own_libraries
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/own_libraries ${PROJECT_BINARY_DIR} ${users})
endif()

if(CMAKE_C_COMPILER_ID STREQUAL Clang AND CMAKE_C_FLAGS MATCHES -fsanitize=address)
  add_executable(fuzz_arrays fuzz/arrays.c fuzz/drawing.c fuzz/sweeps.c fuzz/solvers.c)
  target_link_libraries(fuzz_arrays PRIVATE sweep_support test_systems -fsanitize=fuzzer)
  target_compile_options(fuzz_arrays PRIVATE -fsanitize=fuzzer)
  # An input's first byte chooses what it tests, so a short run needs seeds of each kind.
  foreach(seed RANGE 10 73)
    string(RANDOM LENGTH 24 RANDOM_SEED ${seed} choices)
    string(ASCII ${seed} kind)
    file(WRITE ${PROJECT_BINARY_DIR}/corpus/arrays/${seed} "${kind}${choices}")
  endforeach()
  foreach(style RANGE 1 8) # clumps in 70 x 300, as slices: chance seldom finds their shortcuts
    math(EXPR kind "8 * ${style}")
    string(ASCII ${kind} 2 11 1 33 70 200 31 64 1 ${style} choices)
    file(WRITE ${PROJECT_BINARY_DIR}/corpus/arrays/clumps${style} "${choices}")
  endforeach()
  add_test(NAME fuzz.arrays COMMAND fuzz_arrays -seed=1 -runs=1000 -len_control=0 -max_len=128
    ${PROJECT_BINARY_DIR}/corpus/arrays)
endif()

# Every page's C snippets are compiled and run.
if(NOT CMAKE_CROSSCOMPILING)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  separate_arguments(flags NATIVE_COMMAND "${CMAKE_C_FLAGS}")
  set(libraries "")
  foreach(library sprat_io sprat)
    if(TARGET ${library})
      list(APPEND libraries $<TARGET_FILE:${library}> -Wl,-rpath,$<TARGET_FILE_DIR:${library}>)
    endif()
  endforeach()
  file(GLOB_RECURSE pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
  file(GLOB readme CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md)
  add_test(NAME docs.snippets COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/snippets.py
    ${readme} ${pages} -- ${CMAKE_C_COMPILER} ${flags} -Wall -Wextra -Werror -pthread
    -Wl,--disable-new-dtags -I${PROJECT_SOURCE_DIR}/include ${libraries} -lm)
endif()

if(SPRAT_TOOLS AND SPRAT_CMOCKA)
  add_subdirectory(adapters)
endif()
