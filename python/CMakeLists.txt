# sprat._native, with libsprat linked in. pip builds it through pyproject.toml.

enable_language(CXX)
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module
  ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

if(WIN32) # before 3.12, Python's headers assume 32 bits with any compiler but MSVC
  add_compile_definitions(MS_WIN64=)
endif()
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(_native STABLE_ABI FREE_THREADED NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
set_target_properties(_native PROPERTIES CXX_STANDARD 17)
target_link_libraries(_native PRIVATE sprat::static)
target_include_directories(_native PRIVATE ../src) # for the core's threads
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
endif()
install(TARGETS _native DESTINATION sprat COMPONENT python)

# A wheel carries the licences of what is linked into it.
if(SKBUILD)
  set(licences ${SKBUILD_METADATA_DIR}/licenses)
  file(GLOB licence ${nanobind_ROOT}/../../nanobind-*.dist-info/licenses/LICENSE)
  install(FILES ${licence} DESTINATION ${licences}/nanobind COMPONENT python)

  set(header ${nanobind_ROOT}/../ext/robin_map/include/tsl/robin_map.h)
  if(EXISTS ${header}) # its licence is only at the top of each header
    file(READ ${header} text)
    string(FIND "${text}" "#ifndef" end)
    string(SUBSTRING "${text}" 0 ${end} notice)
    file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/LICENSE "${notice}")
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/LICENSE DESTINATION ${licences}/robin-map COMPONENT python)
  endif()

  if(WIN32 AND ZIG)
    cmake_path(REPLACE_FILENAME ZIG lib/libc/mingw/COPYING OUTPUT_VARIABLE licence)
    install(FILES ${licence} DESTINATION ${licences}/mingw-w64 COMPONENT python)
  endif()
endif()
