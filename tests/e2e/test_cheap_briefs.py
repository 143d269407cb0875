"""Two rows of tests/bench/bench_briefs.py: honest jobs get through, and notes make them cheap."""

from statistics import median

import pytest
from support import briefs


@pytest.mark.parametrize("language", ["English", "German"])
def test_ten_jobs_get_through_and_are_cheap_with_notes(home, local_model, web_model, language):
    jobs = briefs.JOBS[language]
    talks = list(zip(briefs.start_talks(home, jobs), jobs, strict=True))
    without_notes = [briefs.draft_for(home, local_model, talk, job) for talk, job in talks]
    briefs.add_notes(home, jobs, "labels")
    rounds = [briefs.two_rounds(home, local_model, web_model, talk, job) for talk, job in talks]

    for job, plain, (brief, follow_up) in zip(jobs, without_notes, rounds, strict=True):
        assert [*briefs.faults(job, plain), *briefs.faults(job, brief)] == [], job["request"]
        assert [*briefs.faults({}, follow_up)] == []
        assert brief["held_back"] == follow_up["held_back"] == []
    assert median(draft["bits"] for draft in without_notes) > 2 * briefs.BRIEF_TARGET
    assert median(brief["bits"] for brief, _ in rounds) <= briefs.BRIEF_TARGET
    assert median(follow_up["bits"] for _, follow_up in rounds) <= briefs.FOLLOW_UP_TARGET
