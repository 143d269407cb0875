confined_program(airlock-review
  SOURCES approve.c draft_check.c main.c review.c review_draw.c review_edit.c review_ladder.c
          review_meter.c review_watch.c
  LIBRARIES alphabet kit_keys kit_screens)
