find_package(JNI REQUIRED COMPONENTS JVM)

# The option table also gives `jfrtui record` its flags and help.
add_library(agent-options STATIC options.c)
target_include_directories(agent-options PUBLIC .)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS classfile/*.c hotspot/*.c journal/*.c probes/*.c)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    list(FILTER sources EXCLUDE REGEX /hotspot/portable/)
else()
    list(FILTER sources EXCLUDE REGEX /hotspot/x86_64/)
endif()

add_library(recorder-core STATIC hash.c ${sources})
target_include_directories(recorder-core SYSTEM PUBLIC ${JAVA_INCLUDE_PATH} ${JAVA_INCLUDE_PATH2})
target_link_libraries(recorder-core PUBLIC agent-options jfr-writer Threads::Threads ${CMAKE_DL_LIBS})
# For its C++ demangler. It is only ever a static archive.
target_link_libraries(recorder-core PUBLIC iberty)
# HotSpot's memory is read through whatever type its tables name.
target_compile_options(recorder-core PUBLIC -fno-strict-aliasing)
# Any other model may allocate at a thread's first use, which can be in a signal handler.
target_compile_options(recorder-core PRIVATE -ftls-model=initial-exec)
include(probes/injected.cmake)
# Link-time optimization loses the symbols that assembly defines.
set_source_files_properties(probes/injected.c hotspot/x86_64/redirect.c
                            PROPERTIES COMPILE_OPTIONS -fno-lto)

add_library(jfrtui-agent MODULE agent.c)
target_link_libraries(jfrtui-agent PRIVATE recorder-core)
# nodelete: signal handlers and redirected calls may still point here after a refused attach.
# now: the dynamic linker must not run inside a signal handler.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(jfrtui-agent PRIVATE LINKER:-z,defs,-z,nodelete,-z,now,--version-script=${exports})
set_target_properties(jfrtui-agent PROPERTIES LINK_DEPENDS ${exports})
set_target_properties(agent-options recorder-core jfrtui-agent PROPERTIES C_VISIBILITY_PRESET hidden)
install(TARGETS jfrtui-agent LIBRARY DESTINATION lib)
