#compdef jfrtui
# Completion for zsh. Commands, flags and their values are read from the program's help.

local program=$words[1] command=- help
local -a commands flags views
commands=(${(f)"$($program --help | sed -nE 's/^  jfrtui ([a-z]+) .* ([A-Z][a-z].*)/\1:\2/p')"})

if ((CURRENT == 2)) && [[ $PREFIX != -* ]]; then
    _describe command commands
    _files
    return
elif [[ -n ${(M)commands:#$words[2]:*} ]]; then
    command=$words[2]
    shift words
    ((CURRENT--))
fi

local dashes=${words[(i)--]}
if [[ $command == record ]] && ((dashes < CURRENT)); then
    shift $dashes words
    ((CURRENT -= dashes))
    _normal
    return
fi

help=$($program $command --help)
flags=(${(f)"$(print -r -- $help | tr '[]' '()' | sed -nE '
    s/^  (-., )?(--[a-z-]+)/\2/; T
    s/^(--format)=FORMAT +(.*)/\1=[Output format]:format:(\2)/; T choice; s/,//gp; d
    :choice
    s/^(--[a-z-]+)=([a-z]+\|[a-z|]+) +(.*)/\1=[\3]:value:(\2)/; T other; s/\|/ /gp; d
    :other
    s/^(--pid)=[^ ]+ +(.*)/\1=[\2]:process:_pids/p; t
    s/^(--[a-z-]+)=[^ ]+ +(.*)/\1=[\2]:value:_files/p; t
    s/^(--[a-z-]+) +(.*)/\1[\2]/p')"})
if [[ $command == view ]]; then
    views=(${(f)"$(print -r -- $help | sed -nE 's/^  ([a-z]+)  +(.*)/\1:\2/p')"})
    flags+=('1:view:{_describe view views}')
fi
_arguments $flags '*:file:_files'
