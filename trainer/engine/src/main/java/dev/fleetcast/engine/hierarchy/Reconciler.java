package dev.fleetcast.engine.hierarchy;

import static java.util.Objects.requireNonNull;

import dev.fleetcast.engine.Workers;
import dev.fleetcast.engine.config.HierarchyConfig.Method;
import dev.fleetcast.engine.config.OutputConfig.Rounding;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.draft.Frame;
import dev.fleetcast.engine.hierarchy.Sheets.Kind;
import dev.fleetcast.engine.results.Bounds;
import dev.fleetcast.engine.store.Manifest;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the base forecasts in the {@link Sheets} into coherent ones, a window at a time. */
final class Reconciler {
  /** The most periods of errors that weigh a window. Time grows with its square. */
  private static final int MOST_ERRORS = 128;

  private static final Set<Method> LEARNING =
      Set.of(Method.WLS_VAR, Method.MINT_SHRINK, Method.MINT_NONNEG);

  private final Manifest manifest;
  private final RunConfig config;
  private final Outline outline;
  private final Tree tree;
  private final Sheets sheets;
  private final List<Slot> slots;
  private final @Nullable Rounder rounder;
  private final SortedSet<String> inexact = new ConcurrentSkipListSet<>();

  Reconciler(Manifest manifest, Outline outline, Sheets sheets) {
    this.manifest = manifest;
    this.outline = outline;
    this.sheets = sheets;
    config = manifest.config();
    tree = outline.tree();
    slots = Slot.of(manifest);
    Rounding rounding = config.output().integerRounding();
    rounder =
        rounding == Rounding.ROUND || rounding == Rounding.CUMULATIVE_ROUND
            ? new Rounder(tree)
            : null;
  }

  /** Returns the reconciled models that add up but, in some step, are not their optimum. */
  SortedSet<String> run(int threads) {
    List<Method> methods = config.hierarchy().reconciliationMethods();
    for (String model : config.baseModels()) {
      for (Slot slot : slots) {
        Base base = new Base(outline, sheets, model, slot);
        double[][] errors =
            methods.stream().anyMatch(LEARNING::contains) ? errors(model, slot) : new double[0][];
        Workers.map(threads, methods, method -> store(method, method.of(model), base, errors));
      }
    }
    return inexact;
  }

  /** By node, the errors of earlier folds that had happened by a window's cutoff. */
  private double[][] errors(String model, Slot slot) {
    List<Slot> folds = slots.subList(Math.max(0, slot.index() - Frame.RECENT_FOLDS), slot.index());
    int[] known =
        folds.stream()
            .mapToInt(fold -> fold.stepsKnownAt(slot, requireNonNull(manifest.foldPlan())))
            .toArray();
    int all = Arrays.stream(known).sum();
    int kept = Math.min(all, MOST_ERRORS);
    double[][] errors = new double[tree.nodes()][kept];
    for (int f = 0, first = 0, t = 0; f < known.length; first += known[f++]) {
      double[][] fold = sheets.read(folds.get(f).key(Kind.ERRORS, model));
      for (; t < kept && t * all / kept < first + known[f]; t++) {
        int step = t * all / kept - first;
        for (int node = 0; node < errors.length; node++) {
          errors[node][t] = fold[node][step];
        }
      }
    }
    return errors;
  }

  private boolean store(Method method, String name, Base base, double[][] errors) {
    Slot slot = base.slot;
    Weights weights = weigh(method, base, errors);
    Projector projector = weights == null ? null : new Projector(tree, weights, base.present);
    Shares shares = share(method, base);
    int aggregates = tree.aggregates();
    double[][] points = Sheets.blank(tree.nodes(), slot.steps());
    for (int step = 0; step < slot.steps(); step++) {
      double[] own = Base.column(base.points, step);
      double[] floors = floors(method, base, step);
      double[] caps = Base.column(base.caps, step);
      double[] alone = Arrays.copyOfRange(own, aggregates, own.length);
      double[] leaves = shares == null ? alone : shares.leaves(own);
      if (projector != null && method == Method.MINT_NONNEG) {

        leaves = projector.leavesWithin(own, floors, caps);
      } else if (projector != null) {
        leaves = projector.leaves(own);
      }
      double[] found = leaves;
      if (!Double.isFinite(base.sum(node -> found[node - aggregates])[0])) {
        leaves = alone;
        inexact.add(name);
      }
      for (int node = aggregates; node < points.length; node++) {
        if (base.present[node]) {
          points[node][step] =
              Math.min(caps[node], Math.max(floors[node], leaves[node - aggregates]));
        }
      }
    }
    if (projector != null && !projector.isExact()) {
      inexact.add(name);
    }
    write(slot.key(Kind.POINTS, name), base, points);
    if (config.output().integerRounding() != Rounding.NONE) {
      round(method, base, points);
      write(slot.key(Kind.ROUNDED, name), base, points);
    }
    return true;
  }

  private static double[] floors(Method method, Base base, int step) {
    double[] floors = Base.column(base.floors, step);
    if (method == Method.MINT_NONNEG) {
      Arrays.setAll(floors, node -> Math.min(base.caps[node][step], Math.max(0, floors[node])));
    }
    return floors;
  }

  /** Whatever was done to the leaves, the aggregates are their sums. */
  private void write(Sheets.Key key, Base base, double[][] points) {
    System.arraycopy(base.sums(points), 0, points, 0, tree.aggregates());
    sheets.write(key, 0, points);
  }

  private @Nullable Weights weigh(Method method, Base base, double[][] errors) {
    return switch (method) {
      case BOTTOM_UP, TOP_DOWN, MIDDLE_OUT -> null;
      case OLS -> diagonal(node -> 1);
      case WLS_STRUCT ->
          diagonal(node -> node < tree.aggregates() ? Math.max(1, base.counts[node]) : 1);
      case WLS_VAR -> Weights.variances(errors, base.variances);
      case MINT_SHRINK, MINT_NONNEG -> Weights.shrunk(errors, base.variances);
    };
  }

  private Weights diagonal(IntToDoubleFunction variance) {
    return Weights.diagonal(IntStream.range(0, tree.nodes()).mapToDouble(variance).toArray());
  }

  private @Nullable Shares share(Method method, Base base) {
    int window = base.slot.index();
    int middle = 1 + config.hierarchy().middleIndex();
    return switch (method) {
      case TOP_DOWN -> new Shares(tree, 0, outline.totalShares()[window], base.present);
      case MIDDLE_OUT -> new Shares(tree, middle, outline.middleShares()[window], base.present);
      default -> null;
    };
  }

  /** Rounds the leaves in place. */
  private void round(Method method, Base base, double[][] points) {
    Rounding rounding = config.output().integerRounding();
    int aggregates = tree.aggregates();
    double[] owed = new double[tree.leaves()];
    for (int step = 0; step < base.slot.steps(); step++) {
      double[] floors = floors(method, base, step);
      double[] wanted = new double[owed.length];
      for (int node = aggregates; node < points.length; node++) {
        if (base.present[node]) {
          int leaf = node - aggregates;
          owed[leaf] =
              points[node][step] + (rounding == Rounding.CUMULATIVE_ROUND ? owed[leaf] : 0);
          double value = rounder == null ? Bounds.rounded(owed[leaf], rounding) : owed[leaf];
          wanted[leaf] = Bounds.wholeBetween(value, floors[node], base.caps[node][step]);
        }
      }
      double[] whole = rounder == null ? wanted : rounder.round(wanted);
      for (int leaf = 0; leaf < owed.length; leaf++) {
        owed[leaf] -= whole[leaf];
        points[aggregates + leaf][step] =
            base.present[aggregates + leaf] ? whole[leaf] : Double.NaN;
      }
    }
  }
}
