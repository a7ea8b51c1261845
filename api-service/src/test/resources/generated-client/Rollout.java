import java.nio.file.Files;
import java.nio.file.Path;
import org.openapitools.client.ApiClient;
import org.openapitools.client.ApiException;
import org.openapitools.client.api.DeploymentsApi;
import org.openapitools.client.api.JobsApi;
import org.openapitools.client.api.PlansApi;
import org.openapitools.client.model.Job;
import org.openapitools.client.model.ParseRequest;
import org.openapitools.client.model.PlanRequest;
import org.openapitools.client.model.RegisterRequest;

/** Plans, applies, watches and stops a job, with nothing but a generated client. */
public class Rollout {
  public static void main(String[] arguments) throws Exception {
    var client = new ApiClient();
    client.updateBaseUri(arguments[0]);
    var jobs = new JobsApi(client);
    var plans = new PlansApi(client);

    Job job = jobs.parseJob(new ParseRequest().jobHCL(Files.readString(Path.of(arguments[1]))));
    String id = job.getID();

    var plan = plans.planJob(id, new PlanRequest().job(job).diff(true), null, null);
    var totals = plan.getAnnotations().getDesiredTGUpdates().get("app");
    IO.println("planned: " + plan.getVerdict() + ", " + totals.getPlace() + " to place");

    var applied =
        jobs.registerJob(
            new RegisterRequest().job(job).planDigest(plan.getPlanDigest()), null, null);
    IO.println("applied: version " + applied.getJobVersion());

    IO.println("deployment: " + watch(new DeploymentsApi(client), id));

    Job stored = jobs.getJob(id, null, null, null, null);
    var again = plans.planJob(id, new PlanRequest().job(stored), null, null);
    IO.println("planned again: " + again.getVerdict());

    jobs.stopJob(id, false, false, null, null, null, null);
    IO.println("stopped: " + jobs.getJob(id, null, null, null, null).getStop());

    try {
      jobs.getJob("missing", null, null, null, null);
    } catch (ApiException e) {
      IO.println("missing job: " + e.getCode() + " " + e.getResponseBody());
    }
  }

  private static String watch(DeploymentsApi deployments, String job) throws ApiException {
    long index = 0;
    while (true) {
      var answer = deployments.getLatestJobDeploymentWithHttpInfo(job, null, null, index, "30s");
      if (!answer.getData().getStatus().equals("running")) {
        return answer.getData().getStatus();
      }
      index = Long.parseLong(answer.getHeaders().get("X-Nomad-Index").getFirst());
    }
  }
}
