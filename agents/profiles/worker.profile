# The airlock's worker, which compares a text with the household's files and the never-send list.
include = common

[files]
read = index /index
read = all-attached /attached
read = never-send /never-send
