package dev.fleetcast.models.learn;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The learners' native code. Each library is loaded when it is first needed, and only once. */
enum NativeLibrary {
  LIGHTGBM("LightGBM"),
  XGBOOST("XGBoost");

  private final String title;

  NativeLibrary(String title) {
    this.title = title;
  }

  /** Why it cannot run on this machine, with the fix; empty if it can. */
  Optional<String> obstacle() {
    return this == LIGHTGBM ? LightGbmState.OBSTACLE : XgBoostState.OBSTACLE;
  }

  void require() {
    obstacle()
        .ifPresent(
            reason -> {
              throw new IllegalStateException(reason);
            });
  }

  private static final class LightGbmState {
    static final Optional<String> OBSTACLE = LIGHTGBM.load();
  }

  private static final class XgBoostState {
    static final Optional<String> OBSTACLE = XGBOOST.load();
  }

  private Optional<String> load() {
    try {

      if (this == LIGHTGBM) {
        unpackLightGbm();
      } else {
        XgBoostLearner.load();
      }
      return Optional.empty();
    } catch (IOException | LinkageError e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      return Optional.of(
          "Cannot load "
              + title
              + " ("
              + cause.getMessage()
              + "). It needs the OpenMP runtime: `apt-get install libgomp1`, `dnf install libgomp` or `brew install libomp`. It also needs a TMPDIR in which programs may be written and run. regression_lags and tribuo need neither.");
    }
  }

  /** LightGBM's own loader uses fixed names, so that processes would write over each other. */
  private static void unpackLightGbm() throws IOException {
    String name = System.getProperty("os.name");
    String system =
        name.startsWith("Mac") ? "osx" : name.startsWith("Windows") ? "windows" : "linux";
    String suffix = system.equals("osx") ? ".dylib" : system.equals("windows") ? ".dll" : ".so";
    String processor = System.getProperty("os.arch").replace("amd64", "x86_64");
    Path folder = Files.createTempDirectory("fleetcast-lightgbm");
    folder.toFile().deleteOnExit();
    for (String library : List.of("lib_lightgbm" + suffix, "lib_lightgbm_swig" + suffix)) {
      Path file = folder.resolve(library).toAbsolutePath();
      file.toFile().deleteOnExit();
      try (InputStream packed =
          NativeLibrary.class.getResourceAsStream(
              "/lightgbm4j/" + system + "/" + processor + "/" + library)) {
        if (packed == null) {
          throw new IOException("it has no build for " + name + " on " + processor);
        }
        Files.copy(packed, file);
      }
      System.load(file.toString());
    }
  }
}
