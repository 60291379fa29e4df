package dev.fleetcast.pipeline;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.config.ComputeConfig;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A worker's machine, in a combination that Google Cloud offers.
 *
 * @param gpu null for none
 */
public record Machine(String type, @Nullable String gpu, int gpuCount) {
  private static final String PLAIN = "n2-standard-8";
  private static final Pattern HAS_GPUS_BUILT_IN = Pattern.compile("(a\\d|g\\d).*");

  /** The machines that take some GPUs of one kind; {@code auto} picks {@code usual}. */
  private record Offer(String gpu, int count, String usual, String others) {
    Offer(String gpu, int count, String only) {
      this(gpu, count, only, only);
    }

    boolean takes(String machine) {
      return machine.equals(usual) || machine.matches(others);
    }
  }

  private static final String N1 = "n1-(standard|highmem|highcpu)-";
  private static final List<Offer> OFFERS =
      Stream.concat(
              Stream.of(
                  new Offer("T4", 1, "n1-standard-8", N1 + "(2|4|8|16|32)"),
                  new Offer("T4", 2, "n1-standard-8", N1 + "(2|4|8|16|32)"),
                  new Offer("T4", 4, "n1-standard-16", N1 + "(2|4|8|16|32|64|96)"),
                  new Offer("L4", 1, "g2-standard-8", "g2-standard-(4|12|16|32)"),
                  new Offer("L4", 2, "g2-standard-24"),
                  new Offer("L4", 4, "g2-standard-48"),
                  new Offer("L4", 8, "g2-standard-96")),
              Stream.of(1, 2, 4, 8)
                  .flatMap(
                      count ->
                          Stream.of(
                              new Offer("A100", count, "a2-highgpu-" + count + "g"),
                              new Offer("A100_80GB", count, "a2-ultragpu-" + count + "g"))))
          .toList();

  /** Resolves {@code auto}, and refuses a machine and GPUs that do not go together. */
  public static Machine of(ComputeConfig compute) {
    String type = compute.machineType();
    boolean auto = type.equals(ComputeConfig.AUTO);
    if (!compute.useGpu()) {
      if (!auto && HAS_GPUS_BUILT_IN.matcher(type).matches()) {
        throw new InputException(
            Text.format(
                "compute.machine_type is %s, which comes with GPUs, but compute.use_gpu is false. Choose one such as %s.",
                type, PLAIN));
      }
      return new Machine(auto ? PLAIN : type, null, 0);
    }
    Offer offer = offerFor(compute.gpuType(), compute.acceleratorCount());
    if (!auto && !offer.takes(type)) {
      throw new InputException(
          Text.format(
              "compute.machine_type is %s, which cannot take %d %s. Use %s, or auto.",
              type, offer.count, offer.gpu, offer.usual));
    }
    return new Machine(auto ? offer.usual : type, offer.gpu, offer.count);
  }

  private static Offer offerFor(String gpu, int count) {
    List<Offer> ofKind = OFFERS.stream().filter(offer -> offer.gpu.equals(gpu)).toList();
    return ofKind.stream()
        .filter(offer -> offer.count == count)
        .findFirst()
        .orElseThrow(
            () ->
                new InputException(
                    Text.format(
                        "compute.accelerator_count is %d, but no machine has that many %s. Choose from %s.",
                        count, gpu, ofKind.stream().map(Offer::count).toList())));
  }
}
