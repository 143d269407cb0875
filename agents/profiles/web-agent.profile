# The web side, with another agent. It gets copies if web.own_files is on.
include = web

[files]
read = compiled-web /airlock-compiled
copy = /airlock-compiled
copy = /airlock/adapter
copy = /airlock/main-stack.so
copy = bash
copy = sh

[limits]
processes = 256
open_files = 1024
