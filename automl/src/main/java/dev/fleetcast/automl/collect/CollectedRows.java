package dev.fleetcast.automl.collect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetcast.automl.staging.Stage;
import dev.fleetcast.bigquery.ArrowReads;
import dev.fleetcast.engine.branch.BranchForecast;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;

/** Sorts the rows of one cut's collected table, which come in any order, into series. */
final class CollectedRows implements ArrowReads.StreamSink {
  private final ServiceOutput output;
  private final Map<String, SeriesForecast> series = new HashMap<>();

  CollectedRows(ServiceOutput output) {
    this.output = output;
  }

  @Override
  public synchronized void accept(VectorSchemaRoot batch) {
    VarCharVector ids = (VarCharVector) batch.getVector(Stage.ID);
    BigIntVector places = (BigIntVector) batch.getVector("place");
    BigIntVector times = (BigIntVector) batch.getVector("t");
    Float8Vector means = (Float8Vector) batch.getVector("mean");
    ListVector levels = (ListVector) batch.getVector("levels");
    ListVector quantiles = (ListVector) batch.getVector("quantiles");
    ListVector parts = (ListVector) batch.getVector("parts");
    VarCharVector reasons = (VarCharVector) batch.getVector("reason");
    for (int row = 0; row < batch.getRowCount(); row++) {
      SeriesForecast forecast =
          series.computeIfAbsent(new String(ids.get(row), UTF_8), id -> new SeriesForecast(output));
      int place = (int) places.get(row);
      forecast.put(place, times.get(row), means.isNull(row) ? Double.NaN : means.get(row));
      forecast.putQuantiles(place, numbers(levels, row), numbers(quantiles, row));
      forecast.putParts(place, numbers(parts, row));
      if (!reasons.isNull(row)) {
        forecast.reason(new String(reasons.get(row), UTF_8));
      }
    }
  }

  synchronized List<BranchForecast> forecasts() {
    return series.entrySet().stream().map(each -> each.getValue().finish(each.getKey())).toList();
  }

  private static double[] numbers(ListVector lists, int row) {
    int start = lists.getElementStartIndex(row);
    double[] numbers = new double[lists.getElementEndIndex(row) - start];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = ((Float8Vector) lists.getDataVector()).get(start + i);
    }
    return numbers;
  }
}
