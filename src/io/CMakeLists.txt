# libsprat-io, shared (sprat::io) and static (sprat::io_static). It links nothing of libsprat.

find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)
find_package(Threads REQUIRED)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
set(includes ${LibArchive_INCLUDE_DIRS} ${ZLIB_INCLUDE_DIRS} ${ZSTD_INCLUDE_DIR} ${FAST_FLOAT_INCLUDE_DIR})
set(unpackers ${LibArchive_LIBRARIES} ${ZLIB_LIBRARIES} ${ZSTD_LIBRARY} ${CMAKE_DL_LIBS})
set(definitions _GNU_SOURCE _FILE_OFFSET_BITS=64 SPRAT_BUILDING_LIBRARY)

# libmatio is not linked but loaded on first need, by its soname.
find_path(MATIO_INCLUDE_DIR matio.h)
find_library(MATIO_LIBRARY matio)
if(MATIO_INCLUDE_DIR AND MATIO_LIBRARY AND NOT WIN32)
  file(REAL_PATH ${MATIO_LIBRARY} matio)
  string(REGEX REPLACE "([.]so[.][0-9]+)[.0-9]*$" "\\1" matio ${matio})
  list(APPEND includes ${MATIO_INCLUDE_DIR})
  list(APPEND definitions SPRAT_MATIO="${matio}")
else()
  message(STATUS "Without libmatio, MATLAB's .mat files will not be read")
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
add_library(sprat_io_objects OBJECT ${sources})
target_include_directories(sprat_io_objects PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
target_include_directories(sprat_io_objects SYSTEM PRIVATE ${includes})
target_compile_definitions(sprat_io_objects PRIVATE ${definitions})
target_compile_options(sprat_io_objects PRIVATE
  "$<$<COMPILE_LANGUAGE:CXX>:-std=c++17;-fno-exceptions;-fvisibility=hidden>")
# This one check needs the C++ runtime of UBSan, which programs in C do not link.
target_compile_options(sprat_io_objects PRIVATE
  $<$<COMPILE_LANG_AND_ID:CXX,Clang>:-fno-sanitize=function>)
if(APPLE)
  set(cxx_runtime c++)
else()
  set(cxx_runtime stdc++)
endif()
set(libraries ${unpackers} Threads::Threads ${cxx_runtime} m)
if(SPRAT_OPENMP AND OpenMP_C_FOUND)
  target_link_libraries(sprat_io_objects PRIVATE OpenMP::OpenMP_C)
  list(APPEND libraries OpenMP::OpenMP_C)
else()
  target_compile_options(sprat_io_objects PRIVATE -Wno-unknown-pragmas)
endif()

add_library(sprat_io SHARED $<TARGET_OBJECTS:sprat_io_objects>)
add_library(sprat_io_static STATIC $<TARGET_OBJECTS:sprat_io_objects>)
add_library(sprat::io ALIAS sprat_io)
add_library(sprat::io_static ALIAS sprat_io_static)
set_target_properties(sprat_io PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  EXPORT_NAME io)
set_target_properties(sprat_io_static PROPERTIES EXPORT_NAME io_static)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  target_link_options(sprat_io PRIVATE LINKER:-z,nodelete
    LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
endif()
foreach(library sprat_io sprat_io_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME sprat-io LINKER_LANGUAGE C)
  target_link_libraries(${library} PRIVATE ${libraries})
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()

set_target_properties(sprat_io_static PROPERTIES
  INTERFACE_LINK_LIBRARIES "${unpackers};-l${cxx_runtime};${static_needs}")

install(TARGETS sprat_io sprat_io_static EXPORT sprat)
list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE dl_flag)
configure_file(sprat-io.pc.in sprat-io.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/sprat-io.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
if(SPRAT_TESTS AND SPRAT_CMOCKA AND CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tests/io ${PROJECT_BINARY_DIR}/tests/io)
endif()
