# liblz4 is linked statically, so that a JVM agent built on this library needs only libc.
find_library(LZ4_ARCHIVE liblz4.a REQUIRED)
find_path(LZ4_INCLUDE_DIR lz4frame.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
add_library(jfr-writer STATIC ${sources})
target_include_directories(jfr-writer
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    PRIVATE ${LZ4_INCLUDE_DIR})
target_link_libraries(jfr-writer PRIVATE $<BUILD_INTERFACE:${LZ4_ARCHIVE}> $<INSTALL_INTERFACE:lz4>)
# Lets the compiler inline the library's calls to itself, though it is position-independent.
target_compile_options(jfr-writer PRIVATE -fno-semantic-interposition)
set_target_properties(jfr-writer PROPERTIES EXPORT_NAME writer)

# Built here only so that it is compiled and linted; example/CMakeLists.txt is for its users.
if(BUILD_TESTING)
    add_executable(example-orders example/orders.c)
    target_link_libraries(example-orders jfr-writer)
    set_target_properties(example-orders PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(jfr-writer-config-version.cmake COMPATIBILITY SameMinorVersion)
configure_file(cmake/jfr-writer.pc.in jfr-writer.pc @ONLY)

install(TARGETS jfr-writer EXPORT jfr-writer-config ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
install(EXPORT jfr-writer-config NAMESPACE jfr:: DESTINATION lib/cmake/jfr-writer)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/jfr-writer-config-version.cmake DESTINATION lib/cmake/jfr-writer)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/jfr-writer.pc DESTINATION lib/pkgconfig)
install(DIRECTORY include/jfr DESTINATION include)
install(DIRECTORY example/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/jfr-writer-example)
