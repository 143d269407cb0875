# Searches the index for `airlock files search`, and lists it for the file picker.
include = common

[files]
read = index /index
