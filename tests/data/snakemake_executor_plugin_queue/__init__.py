"""A stand-in for a cluster. It runs each job's command as a cluster would, after the shell command WHILE_WAITING."""

import os
import subprocess

from snakemake_interface_executor_plugins.executors.base import SubmittedJobInfo
from snakemake_interface_executor_plugins.executors.remote import RemoteExecutor
from snakemake_interface_executor_plugins.settings import CommonSettings

common_settings = CommonSettings(
    non_local_exec=True, implies_no_shared_fs=False, job_deploy_sources=False, pass_envvar_declarations_to_cmd=True
)


class Executor(RemoteExecutor):
    def run_job(self, job):
        subprocess.run(["bash", "-c", os.environ["WHILE_WAITING"]], check=True)
        # Only what Snakemake hands over reaches the job.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("SEEDLENS")}
        failed = subprocess.run(["bash", "-c", self.format_job_exec(job)], env=environment).returncode
        (self.report_job_error if failed else self.report_job_success)(SubmittedJobInfo(job))

    async def check_active_jobs(self, active_jobs):
        for job in active_jobs:
            yield job

    def cancel_jobs(self, active_jobs):
        pass
