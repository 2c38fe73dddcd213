# Completion for fish. The tool itself knows its commands and options; anything else is a file.

function __scoria_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    $words[1] complete $words[2..-1] "$current"
end
complete -c scoria -a '(__scoria_complete)'
