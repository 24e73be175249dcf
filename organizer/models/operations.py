from django.db import models


class Heartbeat(models.Model):
    """One background process's latest sign of life, for one of its jobs."""

    class Job(models.TextChoices):
        BEAT = "beat", "Scheduling"
        FETCH = "fetch", "Fetching"
        CLUSTERING = "clustering", "Clustering"

    process = models.CharField(max_length=300, help_text="Its host's name and its id.")
    job = models.CharField(max_length=10, choices=Job)
    seen_at = models.DateTimeField()
    prompted_at = models.DateTimeField(null=True, help_text="When it last received a task.")
    problem = models.TextField(blank=True, db_default="", help_text="Why its work is stuck, if it is.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["process", "job"], name="one_heartbeat")]

    def __str__(self) -> str:
        return f"{self.get_job_display()} on {self.process}"
