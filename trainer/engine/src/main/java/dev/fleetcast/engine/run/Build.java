package dev.fleetcast.engine.run;

import dev.fleetcast.engine.Digests;
import dev.fleetcast.models.Forecaster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** Names the code that makes a run's numbers, so that two builds never share a run. */
public final class Build {
  private Build() {}

  /** A digest of the jars or class folders that hold the engine, the models and these adapters. */
  public static String of(Class<?>... adapters) {
    MessageDigest digest = DigestUtils.getSha256Digest();
    Stream.concat(Stream.of(Forecaster.class, Build.class), Stream.of(adapters))
        .map(Build::locationOf)
        .distinct()
        .forEach(location -> add(digest, location));
    return HexFormat.of().formatHex(digest.digest()).substring(0, Digests.LENGTH);
  }

  private static Path locationOf(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void add(MessageDigest digest, Path location) {
    try (Stream<Path> files = Files.walk(location)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        digest.update(Files.readAllBytes(file));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
