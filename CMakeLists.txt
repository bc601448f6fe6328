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
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    -Wno-unused-parameter -Wno-missing-field-initializers)

add_subdirectory(jfr-writer)
add_subdirectory(recorder)
add_subdirectory(viewer)
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
