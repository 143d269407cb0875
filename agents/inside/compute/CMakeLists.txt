add_library(compute STATIC
  amounts.c answer.c ask.c balances.c choose.c compute.c compute_tools.c coverage.c cues.c dates.c
  days.c events.c grid.c headings.c kinds.c layout.c ledger.c messages.c names.c notation.c overlap.c
  parts.c period_forms.c period_words.c periods.c question.c result.c rows.c sifting.c signs.c
  statement.c subject.c table.c tally.c tally_sentence.c terms.c totals.c wording.c)
# It uses the door, and the list of local tools names two of its functions.
target_link_libraries(compute PUBLIC tools m)
target_link_libraries(tools PUBLIC compute)

unit_test(compute_words compute)
unit_test(compute_rows compute)
