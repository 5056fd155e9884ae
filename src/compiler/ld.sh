#!/bin/sh
# After `cuweft env`, GCC and Clang run this as their linker. Makefiles name the folder of NVIDIA's
# libraries outright, and those cannot run our programs, so ours are then put before them.
here=${0%/*}

previous=
for word; do
  case $previous$word in
    -L?*)
      folder=${word#-L}
      if [ -e "$folder/libcudart_static.a" ] && [ ! -d "$folder/cuweft/linker" ]; then
        set -- "-L$here/../.." "-L$here/../lacking" "$@"
        break
      fi
      ;;
  esac
  [ "$word" = -L ] && previous=-L || previous=
done

# CMake gives no run path to a folder on LIBRARY_PATH, so the program would start in this shell alone.
libraries=${here%/*/*}
for word; do
  # GCC writes a response file with an argument on each line.
  case $word in @*) cat "${word#@}" ;; *) printf '%s\n' "$word" ;; esac
done | {
  while IFS= read -r word; do
    case $word in
      -l?*) [ -e "$libraries/lib${word#-l}.so" ] && exit ;;
      *.so) [ -e "$libraries/${word##*/}" ] && exit ;;
    esac
  done
  false
} && set -- "$@" -rpath "$libraries"

# The compiler knows its own linker, which for a cross compiler is not the one on the PATH.
COMPILER_PATH=$(IFS=:; set -f; for folder in $COMPILER_PATH; do
  case ${folder%/} in */cuweft/linker | '') ;; *) printf %s: "$folder" ;; esac
done)
COMPILER_PATH=${COMPILER_PATH%:}
[ -n "$COMPILER_PATH" ] || unset COMPILER_PATH
[ -n "$COLLECT_GCC" ] && linker=$("$COLLECT_GCC" -print-prog-name=ld) || linker=ld
exec "$linker" "$@"
