# What libsprat-io links, as static libraries for another system. They are for checks only, so they
# are unoptimised and have no more than Sprat calls. scripts/cross-libraries runs this.

cmake_minimum_required(VERSION 3.21)
project(libraries C)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-w -O0)
foreach(name bzip2 libarchive libzstd lz4 xz zlib)
  file(GLOB ${name} ${SOURCES}/${name}-*/debian)
  cmake_path(GET ${name} PARENT_PATH ${name})
endforeach()
set(libarchive_settings ${libarchive}/contrib/android/config)
set(libarchive ${libarchive}/libarchive)
set(libzstd ${libzstd}/lib)
set(lz4 ${lz4}/lib)
set(lzma ${xz}/src/liblzma)

file(GLOB files ${zlib}/*.c)
list(FILTER files EXCLUDE REGEX "/gz[a-z]*[.]c$")
add_library(z STATIC ${files})
target_compile_definitions(z PRIVATE fdopen=fdopen) # or it takes macOS for one without

file(GLOB files ${libzstd}/common/*.c ${libzstd}/*compress/*.c)
add_library(zstd STATIC ${files})
target_compile_definitions(zstd PRIVATE ZSTD_DISABLE_ASM ZSTD_NO_INTRINSICS DYNAMIC_BMI2=0)

set(files blocksort bzlib compress crctable decompress huffman randtable)
list(TRANSFORM files REPLACE .+ ${bzip2}/\\0.c)
add_library(bz2 OBJECT ${files})

file(GLOB files ${lz4}/lz4.c ${lz4}/lz4hc.c)
add_library(lz4 OBJECT ${files})

file(GLOB files ${lzma}/*/*.c)
list(FILTER files EXCLUDE REGEX "(_tablegen|_small|_mt|hardware_.*|outqueue|_buffer_decoder)[.]c$")
list(FILTER files EXCLUDE REGEX "/liblzma/(simple|delta)/")
add_library(lzma OBJECT ${files})
set(folders api check common delta lz lzma rangecoder simple ../common)
list(TRANSFORM folders PREPEND ${lzma}/)
target_include_directories(lzma PRIVATE ${folders})
set(features CHECK_CRC32 CHECK_CRC64 CHECK_SHA256 DECODERS DECODER_LZMA1 DECODER_LZMA2 ENCODERS
  ENCODER_LZMA1 ENCODER_LZMA2 MF_BT4 MF_HC4 INTTYPES_H STDBOOL_H STDINT_H)
list(TRANSFORM features PREPEND HAVE_)
target_compile_definitions(lzma PRIVATE ${features})

# The settings that libarchive keeps for Android's hosts save minutes of configuring.
if(WIN32)
  file(STRINGS ${libarchive_settings}/windows_host.h settings REGEX "^#define")
  set(files archive_windows.c filter_fork_windows.c)
else()
  file(STRINGS ${libarchive_settings}/linux_host.h settings REGEX "^#define")
  set(files "")
endif()
list(FILTER settings EXCLUDE REGEX "CRYPTO|BCRYPT|ICONV|XATTR|LINUX|CDEFS|STRERROR_R|ST_MTIM|VFS|STATFS")
foreach(feature BZLIB_H LIBLZ4 LIBLZMA LIBZ LIBZSTD LZ4_H LZ4HC_H LZMA_H ZLIB_H ZSTD_H)
  list(APPEND settings "#define HAVE_${feature} 1")
endforeach()
list(JOIN settings \n settings)
file(CONFIGURE OUTPUT config.h CONTENT "${settings}\n")
foreach(part acl check_magic cmdline cryptor entry entry_sparse entry_xattr hmac ppmd8 random rb read
             read_add_passphrase read_support_filter_bzip2 read_support_filter_lz4
             read_support_filter_xz read_support_filter_zstd read_support_format_empty
             read_support_format_raw read_support_format_tar read_support_format_zip string
             string_sprintf util virtual write write_add_filter_bzip2 write_add_filter_gzip
             write_add_filter_lz4 write_add_filter_none write_add_filter_xz write_open_fd
             write_set_format_raw)
  list(APPEND files archive_${part}.c)
endforeach()
list(APPEND files xxhash.c)
list(TRANSFORM files PREPEND ${libarchive}/)
add_library(archive STATIC ${files})
target_link_libraries(archive PRIVATE bz2 lz4 lzma)
target_include_directories(archive PRIVATE ${PROJECT_BINARY_DIR} ${bzip2} ${libzstd} ${lz4} ${lzma}/api ${zlib})
target_compile_definitions(archive PRIVATE HAVE_CONFIG_H LIBARCHIVE_STATIC LZMA_API_STATIC
  __LIBARCHIVE_CONFIG_H_INCLUDED $<$<PLATFORM_ID:Darwin>:HAVE_ARC4RANDOM_BUF>)

install(TARGETS archive z zstd DESTINATION lib)
install(FILES ${libarchive}/archive.h ${libarchive}/archive_entry.h ${libzstd}/zstd.h ${zlib}/zconf.h
  ${zlib}/zlib.h TYPE INCLUDE)
install(DIRECTORY /usr/include/fast_float TYPE INCLUDE)
