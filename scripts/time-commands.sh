#!/usr/bin/env bash
# Times whole commands, from start to exit, on work that `mandelzoom bench` does not cover.
# Usage: scripts/time-commands.sh [PATTERN [LOCATION_FILE...]]
# It runs the `mandelzoom` on the PATH, on the rows whose name matches PATTERN.
set -euo pipefail

pattern=${1:-.}
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

# A row is a name and a command, whose output goes to $out.
row() {
  [[ $1 =~ $pattern ]] || return 0
  local TIMEFORMAT="%2R s, %P%% CPU: $1"
  shift
  time { "$@" >/dev/null 2>"$out/log" || tail -n 3 "$out/log"; }
  find "$out" -mindepth 1 -maxdepth 1 ! -name 'kept*' -exec rm -rf {} +
}

render() { row "$1" mandelzoom render "${@:2}"; }
clip() { render "clip $1" elephant --frames 480 "${@:2}" -o "$out/a.mp4"; }

row "help" mandelzoom --help
row "info" mandelzoom info flake
row "palette" mandelzoom palette "#000000,#ffffff" -o "$out/a.png"
row "find" mandelzoom find flake -o "$out/a.toml"
row "compare" mandelzoom compare seahorse --frames 120 --size 640x360 --budget 2 -o "$out/a"

render "still 640x360" spiral --size 640x360 -o "$out/a.png"
render "still spiral" spiral -o "$out/a.png"
render "still seahorse" seahorse -o "$out/a.png"
render "still verified" seahorse --verify 1000 -o "$out/a.png"
render "still julia" julia -o "$out/a.png"
render "still interior" --re -1.7548776662 --im 0 --radius 0.005 -o "$out/a.png"
render "still poster" seahorse --size 16000x9000 -o "$out/a.png"
for file in "${@:2}"; do render "still ${file##*/}" "$file" --size 1920x1080 -o "$out/a.png"; done
render "sheet" seahorse --contact-sheet -o "$out/a.png"
render "preview" seahorse --preview -o "$out/a.mp4"

clip "plain"
clip "relief" --relief 0.7
clip "distance" --coloring distance
clip "bands" --coloring bands
clip "binary" --coloring binary
clip "blur" --motion-blur 0.5 --spin 20
clip "cycling" --palette-cycle 0.5
clip "direct" --method direct
clip "deep" --precision deep
clip "deep-float" --precision deep-float
clip "10 bits" --bit-depth 10
clip "HEVC" --codec hevc
clip "AV1" --codec av1
clip "CPU" --device cpu
row "clip MPI" mpirun -n 3 --bind-to none mandelzoom-mpi render elephant --frames 480 -o "$out/a.mp4"
render "gif" elephant --frames 480 --size 480x480 -o "$out/a.gif"
render "counts" elephant --frames 120 --values smooth -o "$out/kept.npy"
row "counts coloured" mandelzoom color "$out/kept.npy" -o "$out/a.mp4"

render "movie portrait" elephant --frames 900 --size 1080x1920 -o "$out/a.mp4"
render "movie julia" julia --radius 1e-30 --frames 900 -o "$out/a.mp4"
render "movie minibrot" seahorse --to-minibrot --frames 900 -o "$out/a.mp4"
render "movie 8K" elephant --frames 240 --start-radius 1e-5 --radius 1e-6 --size 7680x4320 -o "$out/a.mp4"
render "tiny MP4" seahorse --frames 100000 --size 64x36 -o "$out/a.mp4"
render "tiny PNG" seahorse --frames 100000 --size 64x36 -o "$out/frames/%06d.png"

scaled() { render "scale $1" --frames 1000 "${@:2}" -o -; }
scaled "base" seahorse --iterations 100000
scaled "frames" seahorse --iterations 100000 --frames 10000
scaled "pixels" seahorse --iterations 100000 --size 6072x3416
scaled "limit" seahorse --iterations 1000000
scaled "digits 100" e1000 --radius 1e-100
scaled "digits 1000" e1000
