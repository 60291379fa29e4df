package dev.fleetcast.engine.hierarchy;

import dev.fleetcast.engine.config.HierarchyConfig.Method;
import dev.fleetcast.engine.config.OutputConfig.Rounding;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.draft.Frame;
import dev.fleetcast.engine.draft.ModelDraft;
import dev.fleetcast.engine.draft.Provenance;
import dev.fleetcast.engine.draft.SeriesDraft;
import dev.fleetcast.engine.draft.Trajectory;
import dev.fleetcast.engine.draft.Window;
import dev.fleetcast.engine.grid.Limits;
import dev.fleetcast.engine.hierarchy.Sheets.Kind;
import dev.fleetcast.engine.results.Cell;
import dev.fleetcast.engine.results.Shipped;
import dev.fleetcast.models.Explanation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One node's reconciled forecasts, as drafts that are then calibrated like any model's. */
final class Reconciled {
  /** The attribution for what reconciling added. */
  private static final String ATTRIBUTION = "reconciliation";

  private final RunConfig config;
  private final List<Slot> slots;
  private final Page page;
  private final int node;
  private final boolean isLeaf;

  Reconciled(RunConfig config, List<Slot> slots, Page page, int node, boolean isLeaf) {
    this.config = config;
    this.slots = slots;
    this.page = page;
    this.node = node;
    this.isLeaf = isLeaf;
  }

  /** Whether any model has a reconciled forecast of its future. */
  boolean hasFuture() {
    Slot future = slots.get(slots.size() - 1);
    return config.hierarchy().modelsOf(config.baseModels()).stream()
        .anyMatch(name -> !Double.isNaN(page.read(future.key(Kind.POINTS, name), node)[0]));
  }

  /**
   * One draft for each base model, with a model for each method.
   *
   * @param cells the base models' results, or none for a node that was not fitted
   */
  List<SeriesDraft> drafts(String id, Frame frame, List<Cell> cells) {
    List<SeriesDraft> drafts = new ArrayList<>();
    for (String model : config.baseModels()) {
      ModelDraft base =
          cells.stream()
              .map(Cell::draft)
              .filter(draft -> draft.model().equals(model))
              .findFirst()
              .orElse(null);
      List<ModelDraft> models = new ArrayList<>();
      for (Method method : config.hierarchy().reconciliationMethods()) {
        models.add(draft(model, method.of(model), frame, base));
      }
      drafts.add(SeriesDraft.of(id, isLeaf ? frame : covered(model, frame), models));
    }
    return drafts;
  }

  /** A finished cell with the points that add up, which its own rounding or floor may not give. */
  Cell settled(Cell cell) {
    Kind kind = config.output().integerRounding() == Rounding.NONE ? Kind.POINTS : Kind.ROUNDED;
    String name = cell.draft().model();
    return cell.map(
        (Shipped forecast) ->
            forecast.withPoint(
                page.read(Slot.find(slots, forecast.window()).key(kind, name), node)));
  }

  /** An aggregate's windows, with the actuals and limits of its leaves that have a forecast. */
  private Frame covered(String model, Frame frame) {
    List<Window> windows = new ArrayList<>();
    for (Window own : frame.windows()) {
      Slot slot = Slot.find(slots, own);
      windows.add(
          new Window(
              own.fold(),
              slot.isFuture() ? own.actuals() : page.read(slot.key(Kind.ACTUALS, model), node),
              own.history(),
              own.naive(),
              new Limits(
                  page.read(slot.key(Kind.FLOORS, model), node),
                  page.read(slot.key(Kind.CAPS, model), node))));
    }
    return frame.withWindows(windows);
  }

  private ModelDraft draft(String model, String name, Frame frame, @Nullable ModelDraft base) {
    List<@Nullable Trajectory> trajectories = new ArrayList<>();
    for (Window window : frame.windows()) {
      Slot slot = Slot.find(slots, window);
      double[] points = page.read(slot.key(Kind.POINTS, name), node);
      Trajectory own = base == null ? null : base.trajectories().get(trajectories.size());
      trajectories.add(Double.isNaN(points[0]) ? null : trajectory(model, slot, points, own));
    }
    String failure = base == null || !isLeaf ? "none of its series has a forecast" : base.failure();
    return new ModelDraft(
        name,
        trajectories,
        trajectories.get(trajectories.size() - 1) == null ? failure : null,
        base == null ? Provenance.derived(null, List.of(), Map.of()) : derived(base.provenance()));
  }

  private static Provenance derived(Provenance base) {
    return new Provenance(
        base.engine(), null, 0, 0, base.refit(), base.covariates(), null, base.notes());
  }

  /**
   * A node's own band says most about its errors. The move away from its own forecast counts as a
   * further error, and calibration then corrects the width by the method's record.
   */
  private Trajectory trajectory(
      String model, Slot slot, double[] points, @Nullable Trajectory own) {
    double share = isLeaf ? 1 : page.read(slot.key(Kind.COVERED, model), node)[0];
    Trajectory base = Double.isNaN(share) ? null : own;
    double[] from = base == null ? points : page.read(slot.key(Kind.POINTS, model), node);
    double reach =
        base == null
            ? Intake.Z * Math.sqrt(page.read(slot.key(Kind.VARIANCES, model), node)[0])
            : 0;
    double[] lower = new double[points.length];
    double[] upper = new double[points.length];
    for (int step = 0; step < points.length; step++) {
      double move = base == null ? reach : Intake.Z * (points[step] - share * from[step]);
      double below = base == null ? 0 : share * (base.mean()[step] - base.lower()[step]);
      double above = base == null ? 0 : share * (base.upper()[step] - base.mean()[step]);
      // A bound at zero says that zeros are likely, wherever the point has moved.
      lower[step] =
          base != null && base.lower()[step] == 0
              ? Math.min(0, points[step])
              : points[step] - both(below, move);
      upper[step] = points[step] + both(above, move);
    }
    return base == null
        ? Trajectory.of(points, lower, upper)
        : new Trajectory(
            points, lower, upper, null, null, explain(base, points), base.fallback(), null);
  }

  /** Two independent errors together: a quicker {@code hypot}. */
  private static double both(double first, double second) {
    double larger = Math.max(Math.abs(first), Math.abs(second));
    double ratio = larger == 0 ? 0 : Math.min(Math.abs(first), Math.abs(second)) / larger;
    return larger * Math.sqrt(1 + ratio * ratio);
  }

  private static @Nullable Explanation explain(Trajectory base, double[] points) {
    Explanation own = base.explanation();
    if (own == null) {
      return null;
    }
    Map<String, double[]> parts = new LinkedHashMap<>(own.attributions());
    double[] added = parts.getOrDefault(ATTRIBUTION, new double[points.length]).clone();
    Arrays.setAll(added, step -> added[step] + points[step] - base.mean()[step]);
    parts.put(ATTRIBUTION, added);
    return new Explanation(own.baseline(), parts);
  }
}
