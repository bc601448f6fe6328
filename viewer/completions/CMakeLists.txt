install(FILES jfrtui.bash RENAME jfrtui
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES jfrtui.zsh RENAME _jfrtui DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
