#!/bin/sh
# Prints the size of a .tar.gz of the files named on standard input, in that order. Times and owners
# are fixed, so that only content and order count.
tar --create --verbatim-files-from --files-from - --mtime @0 --owner 0 --group 0 --mode 644 \
    --numeric-owner | gzip -9 --no-name | wc -c
