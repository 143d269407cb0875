# Searches the index for `airlock files search`, lists it for the file picker, and writes the
# day's page from it.
include = common

[files]
read = index /index

[kernel]
time_zone = yes
