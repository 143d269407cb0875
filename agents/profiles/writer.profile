# For making a document from the fields that are handed in: a bare cell that can find the fonts.
include = bare

[files]
system = /etc/fonts
system = /var/cache/fontconfig
