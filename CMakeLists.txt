cmake_minimum_required(VERSION 3.22)
project(jfrtui VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Record a JVM into a JFR file, and browse any JFR file in a terminal")

include(CTest)
include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# The build tree has the shape of an installed one, so jfrtui finds its agent in the same way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# The hot paths of both the agent and the reader are small functions in many files. clang would need
# another linker for this. Fat objects keep the installed jfr-writer usable by any compiler.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_BUILD_TYPE MATCHES "^Rel")
    add_compile_options(-flto=auto -ffat-lto-objects)
    add_link_options(-flto=auto)
endif()
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    -Wno-unused-parameter -Wno-missing-field-initializers)

add_subdirectory(jfr-writer)
add_subdirectory(recorder)
add_subdirectory(viewer)
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()

# `jfrtui record` names what it copies out of a container by the agent's own rules.
target_sources(viewer-core PRIVATE recorder/journal/file/file_name.c)

add_subdirectory(docs)
add_subdirectory(viewer/completions)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The jfrtui authors")
set(CPACK_PACKAGE_DESCRIPTION "An agent records exceptions, stack depth, deoptimizations and
safepoint stalls. The viewer reads any JFR file and needs no JVM.")
set(CPACK_PACKAGE_FILE_NAME jfrtui-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS jattach)
include(CPack)
