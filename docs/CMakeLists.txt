install(DIRECTORY ./ TYPE DOC FILES_MATCHING PATTERN *.md PATTERN *.png PATTERN *.svg
        PATTERN man EXCLUDE)

# The pages take their flags from the program's own help, so the build must be able to run it.
find_program(SCDOC scdoc)
if(SCDOC AND NOT CMAKE_CROSSCOMPILING)
    foreach(page jfrtui.1 jfrtui-agent.7)
        set(source ${CMAKE_CURRENT_SOURCE_DIR}/man/${page}.scd)
        add_custom_command(OUTPUT ${page} DEPENDS ${source} man/render jfrtui
            COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/man/render $<TARGET_FILE:jfrtui> ${source} > ${page})
        string(REGEX MATCH "[0-9]$" section ${page})
        install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${page}
                DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section})
        list(APPEND pages ${page})
    endforeach()
    add_custom_target(man ALL DEPENDS ${pages})
endif()
