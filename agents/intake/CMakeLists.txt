add_library(carrying STATIC carrying.c)
target_link_libraries(carrying PUBLIC base)

trusted_program(airlock-intake
  SOURCES attend.c authorities.c main.c record.c
  LIBRARIES broker carrying link)
