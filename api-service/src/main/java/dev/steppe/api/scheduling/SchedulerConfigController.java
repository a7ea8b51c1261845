package dev.steppe.api.scheduling;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.jobspec.job.JobType;
import dev.steppe.wire.cluster.SchedulerConfiguration;
import dev.steppe.wire.cluster.SchedulerConfiguration.PreemptionConfig;
import dev.steppe.wire.cluster.SchedulerConfiguration.SchedulerConfigurationResponse;
import dev.steppe.wire.cluster.SchedulerConfiguration.SchedulerUpdateResponse;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Cluster")
class SchedulerConfigController {
  private static final String PATH = "/v1/operator/scheduler/configuration";
  private static final String ALGORITHM = "binpack";

  private final SchedulerConfig config;
  private final BlockingReads reads;

  SchedulerConfigController(SchedulerConfig config, BlockingReads reads) {
    this.config = config;
    this.reads = reads;
  }

  @Operation(summary = "Read which types of job may preempt")
  @Allow(Who.OPERATOR_READERS)
  @GetMapping(PATH)
  ResponseEntity<SchedulerConfigurationResponse> getSchedulerConfiguration(ReadQuery query) {
    return reads.answer(
        query,
        SchedulerConfig.TOPIC,
        () -> new SchedulerConfigurationResponse(view(config.read())));
  }

  @Operation(summary = "Set which types of job may preempt")
  @Allow(Who.OPERATOR_WRITERS)
  @WriteMapping(PATH)
  ResponseEntity<SchedulerUpdateResponse> setSchedulerConfiguration(
      @RequestBody SchedulerConfiguration request,
      @RequestParam(required = false) @Nullable Long cas) {
    String algorithm = RequestFields.text(request.schedulerAlgorithm());
    refuseIf(
        !algorithm.isEmpty() && !algorithm.equals(ALGORITHM),
        "SchedulerAlgorithm can only be binpack. A group's instances are kept apart anyway, and a job's spread block does more.");
    refuseIf(
        Boolean.FALSE.equals(request.memoryOversubscriptionEnabled()),
        "MemoryOversubscriptionEnabled can only be true: memory_max always applies.");
    refuseIf(request.rejectJobRegistration(), "RejectJobRegistration is not supported.");
    refuseIf(
        request.pauseEvalBroker(),
        "PauseEvalBroker is not supported: a request is decided in its own commit. `system gc` deletes old evaluations.");
    SchedulerConfig.Result result = config.set(types(request.preemptionConfig()), cas);
    return Responses.at(
        result.index(), new SchedulerUpdateResponse(result.updated(), result.index()));
  }

  private static void refuseIf(boolean asked, String why) {
    if (asked) {
      throw Refusal.invalid(why);
    }
  }

  private static Set<JobType> types(@Nullable PreemptionConfig given) {
    return Stream.of(JobType.values())
        .filter(type ->
            given != null
                && switch (type) {
                  case SERVICE -> given.serviceSchedulerEnabled();
                  case BATCH -> given.batchSchedulerEnabled();
                  case SYSTEM -> given.systemSchedulerEnabled();
                  case SYSBATCH -> given.sysBatchSchedulerEnabled();
                })
        .collect(Collectors.toSet());
  }

  private static SchedulerConfiguration view(SchedulerConfig.Current current) {
    Set<JobType> on = current.preempting();
    return new SchedulerConfiguration(
        ALGORITHM,
        new PreemptionConfig(
            on.contains(JobType.SYSTEM),
            on.contains(JobType.SYSBATCH),
            on.contains(JobType.BATCH),
            on.contains(JobType.SERVICE)),
        true,
        false,
        false,
        1,
        current.modifyIndex());
  }
}
