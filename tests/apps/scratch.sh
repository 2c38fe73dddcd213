# shellcheck shell=bash
# Gives a check an empty working folder, which is also the application's home, and removes it afterwards.

set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export HOME=$scratch XDG_DATA_HOME=$scratch XDG_CONFIG_HOME=$scratch

# fail SENTENCE: after the end of the application's output, which a check keeps in the file `log`.
fail() {
  tail -n 40 log >&2
  echo "FAILED $1"
  exit 1
}

# expect_psnr NAME LEAST: judges the worst frame that FFmpeg's psnr filter reported in `log`. LEAST may be inf.
expect_psnr() {
  local psnr
  psnr=$(grep -oP 'PSNR .* min:\K\S+' log) || fail "$1: no picture was compared"
  [[ $psnr == inf ]] || { [[ $2 != inf ]] && ((${psnr%.*} >= $2)); } || fail "$1: PSNR $psnr dB, below $2"
  echo "$1: PSNR $psnr dB against the CPU's"
}
