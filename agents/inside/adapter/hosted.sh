#!/bin/sh
# When a cell's root is an image, this stands in for each of Airlock's programs, and for those that
# read documents. It starts the real one with this system's libraries, which are under /host.
name=${0##*/}
program=/host/airlock/$name
[ -e "$program" ] || program=/host/usr/bin/$name
if [ "$name" = reader ]; then
    for TESSDATA_PREFIX in /host/usr/share/tesseract-ocr/*/tessdata; do :; done
    export TESSDATA_PREFIX PATH=/host/bin GCONV_PATH=/host/lib/gconv TZDIR=/host/usr/share/zoneinfo
fi
exec /host/loader --inhibit-cache --library-path /host/lib "$program" "$@"
