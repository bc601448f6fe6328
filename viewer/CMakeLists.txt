pkg_check_modules(VIEWER_LIBRARIES REQUIRED IMPORTED_TARGET
                  glib-2.0>=2.68 libarchive liblz4 libsodium libxxhash ncursesw yajl zlib)

# Everything but main(), so that tests and fuzzers link the same code.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(viewer-core STATIC ${sources})
target_include_directories(viewer-core PUBLIC . ${PROJECT_SOURCE_DIR}/jfr-writer/include)
target_compile_definitions(viewer-core PUBLIC JFRTUI_VERSION="${PROJECT_VERSION}")
target_link_libraries(viewer-core PUBLIC PkgConfig::VIEWER_LIBRARIES Threads::Threads m
                      jfr-writer agent-options)

add_executable(jfrtui main.c)
target_link_libraries(jfrtui PRIVATE viewer-core)
install(TARGETS jfrtui)
