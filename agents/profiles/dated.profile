# A bare cell that knows the household's time zone, for a file or a text that holds times of day.
include = bare

[kernel]
time_zone = yes
