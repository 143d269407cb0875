# Reads the shared folders into the search index.
include = common

[files]
folders = yes
write = index /index

[kernel]
time_zone = yes

[limits]
file_mb = 65536
