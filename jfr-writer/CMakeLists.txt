# liblz4 is linked statically, so that a JVM agent built on this library needs only libc.
find_library(LZ4_ARCHIVE liblz4.a REQUIRED)
find_path(LZ4_INCLUDE_DIR lz4frame.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
add_library(jfr-writer STATIC ${sources})
target_include_directories(jfr-writer
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    PRIVATE ${LZ4_INCLUDE_DIR})
target_link_libraries(jfr-writer PRIVATE $<BUILD_INTERFACE:${LZ4_ARCHIVE}>)
# Lets the compiler inline the library's calls to itself, though it is position-independent.
target_compile_options(jfr-writer PRIVATE -fno-semantic-interposition)
