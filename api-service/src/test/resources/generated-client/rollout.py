"""Plans, applies, watches and stops a job, with nothing but a generated client."""

import sys
from pathlib import Path

import openapi_client as steppe

client = steppe.ApiClient(steppe.Configuration(host=sys.argv[1]))
jobs, plans = steppe.JobsApi(client), steppe.PlansApi(client)

job = jobs.parse_job(steppe.ParseRequest(job_hcl=Path(sys.argv[2]).read_text()))

plan = plans.plan_job(job.id, steppe.PlanRequest(job=job, diff=True))
print(f"planned: {plan.verdict}, {plan.annotations.desired_tg_updates['app'].place} to place")

applied = jobs.register_job(steppe.RegisterRequest(job=job, plan_digest=plan.plan_digest))
print(f"applied: version {applied.job_version}")

index, status = 0, "running"
while status == "running":
    answer = steppe.DeploymentsApi(client).get_latest_job_deployment_with_http_info(
        job.id, index=index, wait="30s"
    )
    index, status = int(answer.headers["X-Nomad-Index"]), answer.data.status
print(f"deployment: {status}")

again = plans.plan_job(job.id, steppe.PlanRequest(job=jobs.get_job(job.id)))
print(f"planned again: {again.verdict}")

jobs.stop_job(job.id)
print(f"stopped: {str(jobs.get_job(job.id).stop).lower()}")

try:
    jobs.get_job("missing")
except steppe.ApiException as error:
    print(f"missing job: {error.status} {error.body}")
