package dev.fleetcast.models.learn;

import com.microsoft.ml.lightgbm.SWIGTYPE_p_float;
import com.microsoft.ml.lightgbm.SWIGTYPE_p_int;
import com.microsoft.ml.lightgbm.SWIGTYPE_p_p_void;
import com.microsoft.ml.lightgbm.SWIGTYPE_p_void;
import com.microsoft.ml.lightgbm.lightgbmlib;
import com.microsoft.ml.lightgbm.lightgbmlibConstants;
import dev.fleetcast.models.CannotFitException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Grows trees with LightGBM's C interface, and frees all that it allocates before it returns.
 *
 * @param forest whether the trees are averaged, not boosted
 * @param settings in LightGBM's own form
 * @param subsample the share of the rows that each tree sees
 */
record LightGbmLearner(Rounds rounds, boolean forest, String settings, double subsample)
    implements Learner {
  static final int MOST_LEAVES = 4096;

  /** With fewer rows threads mostly wait for each other, and on a busy machine they spin. */
  static final int ROWS_FOR_THREADS = 500_000;

  /** LightGBM's thread count is one for the process, so a fit that raises it must run alone. */
  private static final ReadWriteLock THREAD_COUNT = new ReentrantReadWriteLock();

  @Override
  public Predictor train(Rows rows, long seed, int threads) {
    return LightGbmText.parse(grow(rows, seed, threads));
  }

  @Override
  public Predictor read(List<String> lines, List<Column> columns) {
    return LeafMasks.of(Trees.read(lines), columns.size());
  }

  @Override
  public Learner pilot() {
    return new LightGbmLearner(rounds.pilot(), forest, settings, subsample);
  }

  @Override
  public int singleSteps() {
    return 1;
  }

  @Override
  public Optional<String> obstacle() {
    return NativeLibrary.LIGHTGBM.obstacle();
  }

  /** The model in LightGBM's text format. */
  String grow(Rows rows, long seed, int threads) {
    NativeLibrary.LIGHTGBM.require();
    int used = rows.count() < ROWS_FOR_THREADS ? 1 : threads;
    String parameters = parameters(rows, seed) + " num_threads=" + used;
    Lock lock = used == 1 ? THREAD_COUNT.readLock() : THREAD_COUNT.writeLock();
    lock.lock();
    SWIGTYPE_p_void data = null;
    try {
      data =
          withFloats(
              rows.cells(),
              cells ->
                  create(
                      handle ->
                          lightgbmlib.LGBM_DatasetCreateFromMat(
                              cells,
                              lightgbmlibConstants.C_API_DTYPE_FLOAT32,
                              rows.count(),
                              rows.columns().size(),
                              1,
                              parameters,
                              null,
                              handle)));
      return boost(data, rows, parameters);
    } finally {
      if (data != null) {
        lightgbmlib.LGBM_DatasetFree(data);
      }
      lock.unlock();
    }
  }

  private String parameters(Rows rows, long seed) {
    // Row-wise histograms are quicker, but only column-wise ones have the same sums on any threads.
    StringBuilder text =
        new StringBuilder(settings)
            .append(" verbosity=-1  metric=none deterministic=true")
            .append(
                rows.count() < ROWS_FOR_THREADS ? " force_row_wise=true" : " force_col_wise=true")
            .append(
                " use_missing=false feature_pre_filter=false is_enable_sparse=false enable_bundle=false bin_construct_sample_cnt=20000")
            .append(" learning_rate=")
            .append(rounds.rate())
            .append(" seed=")
            .append(Long.hashCode(seed) & Integer.MAX_VALUE);
    if (subsample < 1) {
      // A draw of no rows at all would stop the library.
      text.append(" bagging_freq=1 bagging_fraction=")
          .append(Math.max(subsample, Math.min(0.999, 20.0 / rows.count())));
    }
    if (forest) {
      text.append(" boosting=rf");
    }
    if (rows.isConstrained()) {
      text.append(" monotone_constraints=").append(rows.constraints());
    }
    String categories =
        IntStream.range(0, rows.columns().size())
            .filter(c -> rows.columns().get(c).levels() > 0)
            .mapToObj(Integer::toString)
            .collect(Collectors.joining(","));
    return categories.isEmpty() ? text.toString() : text + " categorical_feature=" + categories;
  }

  private String boost(SWIGTYPE_p_void data, Rows rows, String parameters) {
    check(
        withFloats(
            rows.labels(),
            labels ->
                lightgbmlib.LGBM_DatasetSetField(
                    data,
                    "label",
                    labels,
                    rows.count(),
                    lightgbmlibConstants.C_API_DTYPE_FLOAT32)));
    SWIGTYPE_p_void booster =
        create(handle -> lightgbmlib.LGBM_BoosterCreate(data, parameters, handle));
    SWIGTYPE_p_int finished = lightgbmlib.new_intp();

    try {
      for (int tree = 0; tree < rounds.trees() && lightgbmlib.intp_value(finished) == 0; tree++) {
        check(lightgbmlib.LGBM_BoosterUpdateOneIter(booster, finished));
      }
      return text(booster);
    } finally {

      lightgbmlib.delete_intp(finished);
      lightgbmlib.LGBM_BoosterFree(booster);
    }
  }

  /** By way of a file, because the binding that returns a string never frees its buffer. */
  private static String text(SWIGTYPE_p_void booster) {
    try {
      Path file = Files.createTempFile("fleetcast-lightgbm", ".txt");
      try {
        check(lightgbmlib.LGBM_BoosterSaveModel(booster, 0, 0, 0, file.toString()));
        return Files.readString(file);
      } finally {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static <T> T withFloats(float[] values, Function<SWIGTYPE_p_void, T> use) {
    SWIGTYPE_p_float copy = lightgbmlib.new_floatArray(values.length);
    try {
      for (int i = 0; i < values.length; i++) {
        lightgbmlib.floatArray_setitem(copy, i, values[i]);
      }
      return use.apply(lightgbmlib.float_to_voidp_ptr(copy));
    } finally {
      lightgbmlib.delete_floatArray(copy);
    }
  }

  private static SWIGTYPE_p_void create(ToIntFunction<SWIGTYPE_p_p_void> call) {
    SWIGTYPE_p_p_void handle = lightgbmlib.new_voidpp();
    try {
      check(call.applyAsInt(handle));
      return lightgbmlib.voidpp_value(handle);
    } finally {
      lightgbmlib.delete_voidpp(handle);
    }
  }

  private static void check(int status) {
    if (status != 0) {
      throw new CannotFitException("failed in LightGBM: " + lightgbmlib.LGBM_GetLastError());
    }
  }
}
