#!/usr/bin/env bash
# Completion for bash. Commands, flags and their values are read from the program's help.

_jfrtui() {
    local program=$1 word=$2 previous=$3 command=- choices help
    local commands
    commands=$("$program" --help | sed -nE 's/^  jfrtui ([a-z]+).*/\1/p')
    if ((COMP_CWORD > 1)) && grep -qxFe "${COMP_WORDS[1]}" <<<"$commands"; then
        command=${COMP_WORDS[1]}
    fi
    help=$("$program" "$command" --help)

    if [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then
        [[ $previous == -- ]] && mapfile -t COMPREPLY < <(compgen -c -- "$word")
        return
    elif [[ $word == -* ]]; then
        choices=$(sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p' <<<"$help")
    elif [[ $previous == --format ]]; then
        choices=$(sed -nE 's/^  --format=FORMAT +//p' <<<"$help" | tr -d ,)
    elif [[ $previous == --pid ]]; then
        choices=$(pgrep -x java)
    elif [[ $previous == --* ]]; then
        choices=$(sed -nE "s/^  ${previous//[^a-z-]/}=([a-z]+\|[a-z|]+) .*/\1/p" <<<"$help" | tr '|' ' ')
    elif [[ $previous == view ]]; then
        choices=$(sed -nE 's/^  ([a-z]+)  .*/\1/p' <<<"$help")
    elif ((COMP_CWORD == 1)); then
        choices=$commands
        compopt -o filenames 2>/dev/null
        mapfile -t COMPREPLY < <(compgen -W "$choices" -f -- "$word")
        return
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _jfrtui jfrtui
