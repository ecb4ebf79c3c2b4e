# The sweeps' tests. All but pace.c go through the public API only.
add_library(sweep_support STATIC reference.c system.c)
target_link_libraries(sweep_support PUBLIC test_support)

# Adds the test sweep.NAME, which runs PROGRAM.c with the given environment.
function(sweep_test name program)
  if(NOT TARGET test_sweep_${program})
    add_executable(test_sweep_${program} ${program}.c)
    target_link_libraries(test_sweep_${program} PRIVATE sweep_support)
  endif()
  add_test(NAME sweep.${name} COMMAND test_sweep_${program})
  set_tests_properties(sweep.${name} PROPERTIES ENVIRONMENT "OMP_WAIT_POLICY=passive;${ARGN}")
endfunction()

foreach(isa ${isas})
  sweep_test(kernels.${isa} kernels SPRAT_ISA=${isa})
endforeach()
foreach(program threads handles errors)
  sweep_test(${program} ${program})
endforeach()

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  sweep_test(waits waits)
endif()

sweep_test(pace pace)
target_sources(test_sweep_pace PRIVATE ${PROJECT_SOURCE_DIR}/src/sweep/pace.c)
target_include_directories(test_sweep_pace PRIVATE ${PROJECT_SOURCE_DIR}/src)
