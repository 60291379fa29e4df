package dev.fleetcast.models.learn;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import com.oracle.labs.mlrg.olcut.config.ConfigurationData;
import com.oracle.labs.mlrg.olcut.config.ConfigurationManager;
import com.oracle.labs.mlrg.olcut.config.protobuf.protos.SimpleProvenanceProto;
import com.oracle.labs.mlrg.olcut.provenance.ProvenanceUtil;
import com.oracle.labs.mlrg.olcut.provenance.primitives.DateTimeProvenance;
import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.FleetForecaster;
import java.nio.charset.StandardCharsets;
import java.time.OffsetDateTime;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import libsvm.svm;
import org.jspecify.annotations.Nullable;
import org.tribuo.Example;
import org.tribuo.Model;
import org.tribuo.MutableDataset;
import org.tribuo.Trainer;
import org.tribuo.impl.ArrayExample;
import org.tribuo.protos.core.ModelProto;
import org.tribuo.provenance.SimpleDataSourceProvenance;
import org.tribuo.regression.RegressionFactory;
import org.tribuo.regression.Regressor;

/**
 * Trains with Tribuo. Each fit has a new trainer, because a trainer's seed moves on as it is used.
 */
public final class TribuoLearner implements Learner {
  private static final RegressionFactory OUTPUTS = new RegressionFactory();
  private static final OffsetDateTime NO_TIME = OffsetDateTime.parse("1970-01-01T00:00:00Z");
  private static final String KEY = "tribuo ";

  /** Held here, since a logger that nothing refers to forgets its level. */
  private static final Logger LOG = Logger.getLogger("org.tribuo");

  static {
    if (LOG.getLevel() == null) {
      LOG.setLevel(Level.SEVERE);
    }
    svm.svm_set_print_string_function(text -> {});
  }

  /** The trainer's is the first. */
  private final List<ConfigurationData> parts;

  private TribuoLearner(List<ConfigurationData> parts) {
    this.parts = parts;
  }

  /**
   * A forecaster that learns with copies of a trainer, which are made from its provenance.
   *
   * @param frame gives the lags, the strategy and the training mode; its trainer is not used
   * @throws IllegalArgumentException if a copy cannot be made, or does not fit a regression
   */
  public static FleetForecaster forecaster(Trainer<Regressor> trainer, Tribuo frame) {
    TribuoLearner learner =
        new TribuoLearner(ProvenanceUtil.extractConfiguration(trainer.getProvenance()));
    learner.check();
    return new Given(
        learner,
        frame.lags(),
        frame.rollingMeans(),
        frame.strategy(),
        frame.trainingMode(),
        frame.scaling(),
        frame.maxRows());
  }

  private record Given(
      Learner learner,
      @Nullable List<Integer> lags,
      @Nullable List<Integer> rollingMeans,
      @Nullable Strategy strategy,
      TrainingMode trainingMode,
      Scaling scaling,
      int maxRows)
      implements LagModel {}

  static TribuoLearner named(String trainer, Map<String, Object> settings) {
    return new TribuoLearner(TribuoTrainers.describe(trainer, settings));
  }

  /** Fails now, and not on every series, if the settings are wrong or it is no regression. */
  void check() {
    float[] cells = new float[64];
    float[] labels = new float[cells.length / 2];
    for (int i = 0; i < labels.length; i++) {
      cells[2 * i] = i;
      cells[2 * i + 1] = i % 5;
      labels[i] = i / 16f + i % 3 - 2;
    }
    Rows rows = new Rows(List.of(new Column("a", 0, 0), new Column("b", 0, 0)), cells, labels);
    try {
      train(rows, 0, 1).predict(rows.row(0));
    } catch (CannotFitException e) {
      throw new IllegalArgumentException(
          "trainer "
              + parts.get(0).getClassName()
              + " "
              + e.getMessage()
              + ". It must be a regression trainer, with the settings that Tribuo requires",
          e);
    }
  }

  @Override
  public Predictor train(Rows rows, long seed, int threads) {
    // Tribuo has no monotonic constraints, so such a driver acts by its own effect alone.
    Encoding encoding =
        new Encoding(
            Encoding.of(rows).terms().stream()
                .filter(term -> rows.columns().get(term.column()).monotone() == 0)
                .toList());
    float first = rows.labels()[0];
    if (encoding.terms().isEmpty()
        || IntStream.range(0, rows.count()).allMatch(i -> rows.labels()[i] == first)) {
      Trees.Builder mean = new Trees.Builder();
      mean.leaf(
          (float)
              (IntStream.range(0, rows.count())
                      .mapToDouble(i -> rows.labels()[i])
                      .reduce(0, Double::sum)
                  / rows.count()));
      return mean.build();
    }
    String[] names = names(encoding, rows.columns());
    MutableDataset<Regressor> data =
        new MutableDataset<>(
            new SimpleDataSourceProvenance("Fleetcast's lags and drivers", NO_TIME, OUTPUTS),
            OUTPUTS);
    for (int i = 0; i < rows.count(); i++) {
      data.add(
          new ArrayExample<>(
              new Regressor("y", rows.labels()[i]), names, encoding.apply(rows.row(i))));
    }
    try {
      return new Fit(encoding, names, trainer().train(data));
    } catch (RuntimeException e) {
      throw failure(e);
    }
  }

  @Override
  public Predictor read(List<String> lines, List<Column> columns) {
    String last = lines.get(lines.size() - 1);
    if (!last.startsWith(KEY)) {
      return Trees.read(lines);
    }
    try {
      Encoding encoding = Encoding.read(lines);
      ModelProto model =
          ModelProto.parseFrom(Base64.getDecoder().decode(last.substring(KEY.length())));
      return new Fit(
          encoding, names(encoding, columns), Model.deserialize(model).castModel(Regressor.class));
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalArgumentException("the Tribuo model is damaged", e);
    }
  }

  @SuppressWarnings("unchecked") // A trial fit has shown that it takes regressors.
  private Trainer<Regressor> trainer() {
    ConfigurationManager manager = new ConfigurationManager();
    manager.addConfiguration(parts);
    return (Trainer<Regressor>) manager.lookup(parts.get(0).getName());
  }

  private static String[] names(Encoding encoding, List<Column> columns) {
    return encoding.terms().stream()
        .map(term -> columns.get(term.column()).name() + "#" + term.level())
        .toArray(String[]::new);
  }

  private static CannotFitException failure(RuntimeException e) {
    return new CannotFitException("failed in Tribuo: " + e.getMessage());
  }

  /** Sets every time in a message, however deep, to one instant, so that equal fits are equal. */
  private static ByteString timeless(ByteString message) throws InvalidProtocolBufferException {
    UnknownFieldSet.Builder copy = UnknownFieldSet.newBuilder();
    for (Map.Entry<Integer, UnknownFieldSet.Field> field :
        UnknownFieldSet.parseFrom(message).asMap().entrySet()) {
      List<ByteString> values = field.getValue().getLengthDelimitedList();
      if (values.isEmpty()) {
        copy.addField(field.getKey(), field.getValue());
      }
      for (ByteString value : values) {
        String text = value.toString(StandardCharsets.ISO_8859_1);
        if (text.equals(DateTimeProvenance.class.getName())) {
          return SimpleProvenanceProto.parseFrom(message).toBuilder()
              .setValue(NO_TIME.toString())
              .build()
              .toByteString();
        }
        copy.mergeLengthDelimitedField(
            field.getKey(),
            text.contains(DateTimeProvenance.class.getName()) ? timeless(value) : value);
      }
    }
    return copy.build().toByteString();
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Fit(Encoding encoding, String[] names, Model<Regressor> model)
      implements Predictor {
    @Override
    public double predict(float[] row) {
      Example<Regressor> example =
          new ArrayExample<>(OUTPUTS.getUnknownOutput(), names, encoding.apply(row));
      double value;
      try {
        value = model.predict(example).getOutput().getValues()[0];
      } catch (RuntimeException e) {
        throw failure(e);
      }
      if (!Double.isFinite(value)) {
        throw new CannotFitException("failed in Tribuo: it predicted " + value);
      }
      return value;
    }

    @Override
    public List<String> lines() {
      try {
        return encoding.linesAnd(
            KEY
                + Base64.getEncoder()
                    .encodeToString(timeless(model.serialize().toByteString()).toByteArray()));
      } catch (InvalidProtocolBufferException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public Map<String, Object> parameters() {
      String trainer =
          ProvenanceUtil.formattedProvenanceString(model.getProvenance().getTrainerProvenance());
      return new TreeMap<>(
          Map.of(
              "provenance",
              trainer.replaceAll("\\s+", " "),
              "tribuo_version",
              model.getProvenance().getTribuoVersion()));
    }
  }
}
