# For reading one file or text that is handed in: a draft's file, an import, a plan to restate.
include = common

[kernel]
filter = handed
