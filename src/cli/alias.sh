#!/bin/sh
# The toolkit has this script under the name of each of NVIDIA's tools that cuweft answers to.
self=$0
[ ! -L "$self" ] || self=$(readlink -f "$self")
exec "${self%/*}/cuweft" "--as=${self##*/}" "$@"
