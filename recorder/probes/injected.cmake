# Compiles the Java classes that the agent puts into a JVM. injected.c embeds them.
find_package(Java REQUIRED COMPONENTS Development)
set(classes ${CMAKE_CURRENT_BINARY_DIR}/injected/java/lang)
file(GLOB java_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/injected/*.java)
set(embedded ${classes}/JfrtuiExceptions.class ${classes}/JfrtuiDepth.class)
add_custom_command(OUTPUT ${embedded} DEPENDS ${java_sources}
                   COMMAND ${Java_JAVAC_EXECUTABLE} -source 8 -target 8 -Xlint:-options -g:none
                           -d injected ${java_sources})
set_source_files_properties(probes/injected.c PROPERTIES OBJECT_DEPENDS "${embedded}"
                            COMPILE_DEFINITIONS INJECTED_CLASSES="${classes}/")
