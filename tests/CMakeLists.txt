# Every kind of test is found by its folder, so a new file needs no edit here.
# Labels: unit, race, fuzz, and the folder of each pytest file.

pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
find_program(PYTEST NAMES pytest-3 pytest REQUIRED)
set(TEST_BIN ${PROJECT_BINARY_DIR}/tests)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${TEST_BIN})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${TEST_BIN})
include_directories(${CMAKE_CURRENT_SOURCE_DIR})
add_compile_definitions(TESTDATA="${PROJECT_SOURCE_DIR}/testdata")

set(writer_library jfr-writer)
set(recorder_library recorder-core)
set(viewer_library viewer-core)

# All but what a JVM loads, which is all that can be built with sanitizers.
add_custom_target(without-jvm)
add_dependencies(without-jvm jfrtui fuzz)

# unit/PART/*.c is one Criterion program, unit-PART.
foreach(part writer recorder viewer)
    file(GLOB sources CONFIGURE_DEPENDS unit/${part}/*.c)
    if(sources)
        add_executable(unit-${part} ${sources})
        target_link_libraries(unit-${part} ${${part}_library} jfr-writer PkgConfig::CRITERION)
        add_dependencies(without-jvm unit-${part})
        add_test(NAME unit-${part} COMMAND unit-${part})
        set_tests_properties(unit-${part} PROPERTIES LABELS unit TIMEOUT 900)
    endif()
endforeach()

# race/NAME.c has its own main(), because Criterion does not run under ThreadSanitizer.
add_custom_target(race)
file(GLOB sources CONFIGURE_DEPENDS race/*.c)
foreach(source ${sources})
    cmake_path(GET source STEM name)
    add_executable(race-${name} ${source})
    target_link_libraries(race-${name} recorder-core Threads::Threads)
    add_dependencies(race race-${name})
    add_test(NAME race-${name} COMMAND race-${name})
    set_tests_properties(race-${name} PROPERTIES LABELS race TIMEOUT 900)
endforeach()

# fuzz/PART_NAME.c is a libFuzzer target for that part. fuzz/run finds its seeds.
add_custom_target(fuzz)
file(GLOB sources CONFIGURE_DEPENDS fuzz/*.c)
foreach(source ${sources})
    cmake_path(GET source STEM name)
    string(REGEX MATCH "^[a-z]+" part ${name})
    if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
        add_executable(fuzz-${name} ${source})
        target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
        add_test(NAME fuzz-${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/run ${TEST_BIN} ${name})
        set_tests_properties(fuzz-${name} PROPERTIES LABELS fuzz)
    else()
        add_library(fuzz-${name} OBJECT ${source}) # so that it is still compiled and linted
    endif()
    target_link_libraries(fuzz-${name} ${${part}_library} jfr-writer)
    add_dependencies(fuzz fuzz-${name})
endforeach()

# tools/PART_NAME.c is a program that a pytest file or a benchmark runs.
file(GLOB sources CONFIGURE_DEPENDS tools/*.c)
foreach(source ${sources})
    cmake_path(GET source STEM name)
    string(REGEX MATCH "^[a-z]+" part ${name})
    add_executable(${name} ${source})
    target_link_libraries(${name} ${${part}_library} jfr-writer)
    add_dependencies(without-jvm ${name})
endforeach()

# testdata/native/NAME.c is a JNI library, JVMTI agent or preload library, libNAME.so.
find_package(JNI REQUIRED COMPONENTS JVM)
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/testdata/native/*.c)
foreach(source ${sources})
    cmake_path(GET source STEM name)
    add_library(${name} MODULE ${source})
    target_include_directories(${name} SYSTEM PRIVATE ${JAVA_INCLUDE_PATH} ${JAVA_INCLUDE_PATH2})
    target_link_libraries(${name} Threads::Threads ${CMAKE_DL_LIBS})
endforeach()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.py)
foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    string(REGEX REPLACE "/test_(.*)\\.py" "-\\1" name ${source})
    add_test(NAME ${name} COMMAND ${PYTEST} ${CMAKE_CURRENT_SOURCE_DIR}/${source}
                                  --basetemp ${TEST_BIN}/${name}.tmp)
    set_tests_properties(${name} PROPERTIES LABELS ${folder} TIMEOUT 1800
                         ENVIRONMENT JFRTUI_BUILD=${PROJECT_BINARY_DIR})
endforeach()
