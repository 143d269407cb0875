add_library(cutting STATIC cutting.c)
target_link_libraries(cutting PUBLIC base)
unit_test(cutting cutting)

confined_program(airlock-review
  SOURCES approve.c draft_check.c main.c review.c review_draw.c review_edit.c review_ladder.c
          review_meter.c review_watch.c
  LIBRARIES alphabet cutting kit_keys kit_screens)
