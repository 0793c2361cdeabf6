"""What each department could do this turn, and what each way of doing it is worth.

A plan's worth is the sum of the worths of one option from every job. That is what lets `allocation` find the best
orders exactly without trying every combination.
"""

from collections.abc import Callable

from d6bridge.advice.captains.best.courses import CourseOption
from d6bridge.advice.captains.best.jobs.comms import comms_jobs
from d6bridge.advice.captains.best.jobs.engineering import engineering_jobs
from d6bridge.advice.captains.best.jobs.gunnery import gunnery_jobs
from d6bridge.advice.captains.best.jobs.helm import captain_jobs, pilot_jobs
from d6bridge.advice.captains.best.jobs.option import Job
from d6bridge.advice.captains.best.jobs.sensors import sensors_jobs
from d6bridge.advice.captains.best.jobs.shields import shields_jobs
from d6bridge.advice.captains.best.jobs.wing import wing_jobs
from d6bridge.advice.captains.best.situation import Situation
from d6bridge.rules.setup.settings import Settings
from d6bridge.rules.stations import Station

# Under `captain` are the jobs of whoever has the captain's powers.
JOBS: dict[Station, Callable[[Situation, CourseOption], list[Job]]] = {
    "captain": captain_jobs,
    "pilot": pilot_jobs,
    "gunnery": gunnery_jobs,
    "shields": shields_jobs,
    "sensors": sensors_jobs,
    "comms": comms_jobs,
    "engineering": engineering_jobs,
    "wing": wing_jobs,
}


def jobs_for(situation: Situation, course: CourseOption) -> dict[Station, list[Job]]:
    return {station: jobs_at(situation, course, station) for station in JOBS}


def jobs_at(situation: Situation, course: CourseOption, station: Station) -> list[Job]:
    jobs, settings = JOBS[station](situation, course), situation.known.settings
    return [_as_played(job, settings) for job in jobs] if settings.without else jobs


def _as_played(job: Job, settings: Settings) -> Job:
    return lambda support: [each for each in job(support) if all(settings.has(o.addition) for o in each.orders)]
