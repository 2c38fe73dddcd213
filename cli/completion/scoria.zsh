#compdef scoria
# Completion for zsh. The tool itself knows its commands and options; anything else is a file.

local dashes=${words[(i)--]}
if [[ $words[2] == run ]] && ((dashes < CURRENT)); then
  shift $dashes words
  ((CURRENT -= dashes))
  _normal
else
  compadd -- ${(f)"$(${~words[1]} complete "${(@)words[2,CURRENT]}")"} || _files
fi
