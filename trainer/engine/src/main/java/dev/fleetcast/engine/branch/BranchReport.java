package dev.fleetcast.engine.branch;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a branch finished. Times are microseconds since 1970.
 *
 * @param family such as {@code automl} or {@code native}
 * @param engine the {@code compute_engine} of its rows
 * @param jobId the service's name for the job that made the published forecast
 * @param artifact the service's name for the model, if it is kept
 * @param trainings how many models it trained
 * @param covariatesUsed the declared covariates that the service was given
 */
public record BranchReport(
    String family,
    String engine,
    @Nullable String jobId,
    @Nullable String artifact,
    int trainings,
    List<String> covariatesUsed,
    long startedAt,
    long endedAt) {}
