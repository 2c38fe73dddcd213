# shellcheck shell=bash
# Completion for bash. The tool itself knows its commands and options; anything else is a file.

_scoria() {
  local i
  for ((i = 2; i < COMP_CWORD; i++)); do
    [[ ${COMP_WORDS[1]} == run && ${COMP_WORDS[i]} == -- ]] || continue
    _command_offset $((i + 1))
    return
  done
  mapfile -t COMPREPLY < <("${1/#\~/$HOME}" complete "${COMP_WORDS[@]:1:COMP_CWORD}")
}
complete -o default -F _scoria scoria
