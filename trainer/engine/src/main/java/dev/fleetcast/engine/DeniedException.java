package dev.fleetcast.engine;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cloud service refused the caller. No role helps if a {@link Barrier} is the reason. */
public final class DeniedException extends InputException {
  private static final long serialVersionUID = 1L;

  /** The refusals that share a status with a missing role. Only their words tell them apart. */
  public enum Barrier {
    PERIMETER(
        "vpcServiceControlsUniqueIdentifier: ([\\w-]+)|VPC Service Controls(?!.*UniqueIdentifier: [\\w-])",
        "VPC Service Controls refused this, not IAM, so no role helps. Run inside the service perimeter, or have its owner add an ingress or egress rule."),
    DISABLED_API(
        "is disabled\\..*/apis/api/([a-z0-9.-]+)/overview\\?project=([a-z0-9.:-]*[a-z0-9])",
        "Enable the API."),
    NO_QUOTA_PROJECT("requires a quota project", "Give your credentials a quota project."),
    NO_BILLING(
        "(?i)billing (to be enabled|has not been enabled|account .* is disabled)",
        "Link a billing account to the project.");

    private final Pattern words;
    private final String advice;

    Barrier(String words, String advice) {
      this.words = Pattern.compile(words);
      this.advice = advice;
    }

    private Optional<MatchResult> in(String message) {
      return words.matcher(message).results().findFirst();
    }
  }

  private final @Nullable Barrier barrier;

  private DeniedException(String message, @Nullable Barrier barrier) {
    super(message);
    this.barrier = barrier;
  }

  /**
   * Explains a refusal.
   *
   * @param cause what was tried and the service's own words, ending in a space
   * @param roleAdvice the fix if IAM refused
   */
  public static DeniedException of(String cause, String roleAdvice) {
    Barrier barrier =
        Stream.of(Barrier.values())
            .filter(kind -> kind.in(cause).isPresent())
            .findFirst()
            .orElse(null);
    return new DeniedException(cause + (barrier == null ? roleAdvice : barrier.advice), barrier);
  }

  /** Empty if IAM refused. */
  public Optional<Barrier> barrier() {
    return Optional.ofNullable(barrier);
  }

  /**
   * What the service named: a perimeter's id for the refusal, or a disabled API and its project.
   */
  public List<String> details() {
    return barrier().flatMap(kind -> kind.in(String.valueOf(getMessage()))).stream()
        .flatMap(found -> IntStream.rangeClosed(1, found.groupCount()).mapToObj(found::group))
        .filter(Objects::nonNull)
        .toList();
  }
}
