# The unit tests are declared beside the code that they test.
add_subdirectory(fuzz)
