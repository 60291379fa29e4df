package dev.fleetcast.models.learn;

import dev.fleetcast.models.CannotFitException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import ml.dmlc.xgboost4j.java.Booster;
import ml.dmlc.xgboost4j.java.DMatrix;
import ml.dmlc.xgboost4j.java.XGBoost;
import ml.dmlc.xgboost4j.java.XGBoostError;

/**
 * Grows trees with XGBoost, on one thread: with more, its sums would depend on their number.
 *
 * @param settings by XGBoost's own names
 */
record XgBoostLearner(Rounds rounds, Map<String, Object> settings) implements Learner {
  /** The library unpacks itself under a name of its own, when it is first called. */
  static void load() throws IOException {
    try {
      new DMatrix(new float[1], 1, 1, Float.NaN).dispose();
    } catch (XGBoostError e) {
      throw new IOException(e);
    }
  }

  @Override
  public Predictor train(Rows rows, long seed, int threads) {
    NativeLibrary.XGBOOST.require();
    DMatrix data = null;
    Booster booster = null;
    try {
      data = matrix(rows);
      booster = grow(data, rows, seed);
      return parse(booster.getModelDump((String) null, false, "text"));
    } catch (XGBoostError e) {
      throw new CannotFitException("failed in XGBoost: " + e.getMessage());
    } finally {
      if (booster != null) {
        booster.dispose();
      }
      if (data != null) {
        data.dispose();
      }
    }
  }

  @Override
  public Predictor read(List<String> lines, List<Column> columns) {
    return LeafMasks.of(Trees.read(lines), columns.size());
  }

  @Override
  public Learner pilot() {
    return new XgBoostLearner(rounds.pilot(), settings);
  }

  @Override
  public int singleSteps() {
    return 1;
  }

  @Override
  public Optional<String> obstacle() {
    return NativeLibrary.XGBOOST.obstacle();
  }

  /** The caller disposes of it. */
  static DMatrix matrix(Rows rows) throws XGBoostError {
    DMatrix data = new DMatrix(rows.cells(), rows.count(), rows.columns().size(), Float.NaN);
    data.setLabel(rows.labels());
    data.setFeatureTypes(
        rows.columns().stream()
            .map(column -> column.levels() > 0 ? "c" : "q")
            .toArray(String[]::new));
    return data;
  }

  /** The caller disposes of it. */
  Booster grow(DMatrix data, Rows rows, long seed) throws XGBoostError {
    Map<String, Object> parameters = new HashMap<>(settings);
    parameters.putAll(
        Map.of(
            "verbosity",
            0,
            "nthread",
            1,
            "tree_method",
            "hist",
            "base_score",
            0,
            "eta",
            rounds.rate(),
            "seed",
            Long.hashCode(seed) & Integer.MAX_VALUE));
    if (rows.isConstrained()) {
      parameters.put("monotone_constraints", "(" + rows.constraints() + ")");
    }
    return XGBoost.train(data, parameters, rounds.trees(), Map.of(), null, null);
  }

  /** Reads a dump, whose lines are like {@code 0:[f2<0.5] yes=1,no=2} and {@code 1:leaf=0.25}. */
  static Trees parse(String[] dump) {
    Trees.Builder trees = new Trees.Builder();
    for (String tree : dump) {
      Map<String, String> nodes = new HashMap<>();
      tree.lines()
          .map(String::strip)
          .forEach(line -> nodes.put(between(line, "", ":"), line + ","));
      add("0", nodes, trees);
    }
    return trees.build();
  }

  private static void add(String id, Map<String, String> nodes, Trees.Builder trees) {
    String node = Objects.requireNonNull(nodes.get(id));
    if (node.contains("leaf=")) {
      trees.leaf(Float.parseFloat(between(node, "leaf=", ",")));
      return;
    }
    if (node.contains("{")) {
      trees.split(Integer.parseInt(between(node, "[f", ":")), Trees.codes(between(node, "{", "}")));
    } else {
      trees.split(
          Integer.parseInt(between(node, "[f", "<")),
          Math.nextDown(Float.parseFloat(between(node, "<", "]"))));
    }
    add(between(node, "yes=", ","), nodes, trees);
    add(between(node, "no=", ","), nodes, trees);
  }

  private static String between(String text, String before, String after) {
    int from = text.indexOf(before) + before.length();
    return text.substring(from, text.indexOf(after, from));
  }
}
