package dev.steppe.wire.job;

import dev.steppe.wire.json.Wire;
import java.util.List;

/**
 * What is wrong with a job. It comes with status 200 even if the job is invalid.
 *
 * @param error all the errors as one text; empty for a valid job
 */
@Wire
public record ValidateResponse(
    String error, List<String> validationErrors, String warnings, boolean driverConfigValidated) {}
