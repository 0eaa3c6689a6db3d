from celery import shared_task

from routing.simulation import jobs


# Acknowledged at once: `jobs.watch` deals with a worker that dies, and the broker need not deliver it again.
@shared_task(name=jobs.TASK, queue=jobs.QUEUE)
def simulate() -> None:
    jobs.run_next()
