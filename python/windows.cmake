# pip's toolchain on Windows: the clang of PyPI's ziglang, since MSVC cannot compile the core.

if(NOT ZIG)
  execute_process(COMMAND ${Python_EXECUTABLE} -c "import ziglang; print(*ziglang.__path__)"
    OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  file(TO_CMAKE_PATH "${folder}" folder)
  find_program(ZIG zig PATHS "${folder}" NO_DEFAULT_PATH REQUIRED)
endif()
set(ZIG_TARGET x86_64-windows-gnu)
include(${CMAKE_CURRENT_LIST_DIR}/../cmake/zig/toolchain.cmake)

# This is no cross-compilation, unless the command line names the system.
unset(CMAKE_SYSTEM_NAME)
unset(CMAKE_CROSSCOMPILING_EMULATOR)
