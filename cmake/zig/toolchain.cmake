# Cross-compiles with zig's clang. ZIG_TARGET is a name such as x86_64-windows-gnu. The variable ZIG,
# of CMake or of the environment, is zig's path; by default that of PyPI's ziglang in build/venv.

list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG ZIG_TARGET)
file(GLOB packaged ${CMAKE_CURRENT_LIST_DIR}/../../build/venv/lib/python*/site-packages/ziglang)
if(DEFINED ENV{ZIG})
  set(ZIG $ENV{ZIG} CACHE FILEPATH "")
endif()
find_program(ZIG zig HINTS ${packaged} REQUIRED)

string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR ${ZIG_TARGET})
if(ZIG_TARGET MATCHES windows)
  set(CMAKE_SYSTEM_NAME Windows)
  set(CMAKE_CROSSCOMPILING_EMULATOR wine)
elseif(ZIG_TARGET MATCHES macos)
  set(CMAKE_SYSTEM_NAME Darwin)
  set(CMAKE_SYSTEM_VERSION 22)
  set(CMAKE_INSTALL_NAME_TOOL /bin/false) # only installing would need it
else()
  set(CMAKE_SYSTEM_NAME Linux)
endif()

set(CMAKE_C_COMPILER ${ZIG} cc --target=${ZIG_TARGET})
set(CMAKE_CXX_COMPILER ${ZIG} c++ --target=${ZIG_TARGET})
set(CMAKE_RC_COMPILER ${ZIG}) # CMake wants one, but Sprat has no resources
set(CMAKE_AR ${ZIG} CACHE FILEPATH "")
set(CMAKE_USER_MAKE_RULES_OVERRIDE ${CMAKE_CURRENT_LIST_DIR}/rules.cmake)

# Unlike clang, zig adds debugging information and a sanitizer unless it is told not to.
set(CMAKE_C_FLAGS_INIT "-g0 -fno-sanitize=undefined")
set(CMAKE_CXX_FLAGS_INIT ${CMAKE_C_FLAGS_INIT})
