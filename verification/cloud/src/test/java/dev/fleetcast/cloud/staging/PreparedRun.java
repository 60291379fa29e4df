package dev.fleetcast.cloud.staging;

import dev.fleetcast.automl.BranchRun;
import dev.fleetcast.automl.staging.Stage;
import dev.fleetcast.bigquery.ArrowReads;
import dev.fleetcast.bigquery.BigQuerySource;
import dev.fleetcast.bigquery.GoogleCloud;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.config.TableName;
import dev.fleetcast.engine.run.Ports;
import dev.fleetcast.engine.run.Prepare;
import dev.fleetcast.engine.run.Progress;
import dev.fleetcast.engine.run.RunRequest;
import dev.fleetcast.engine.store.Manifest;
import dev.fleetcast.engine.store.RunStore;
import dev.fleetcast.local.DuckDb;
import dev.fleetcast.local.FolderStore;
import dev.fleetcast.local.LocalRegistry;
import dev.fleetcast.local.ParquetParts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.util.Text;

/** A run on BigQuery that has a manifest, with its store in a folder. */
record PreparedRun(Manifest manifest, GoogleCloud cloud, RunStore store, List<String> notes) {
  static PreparedRun of(GoogleCloud cloud, RunConfig config, Path folder) {
    RunStore store = new FolderStore(folder);
    try (DuckDb duck = new DuckDb(1)) {
      Ports ports =
          new Ports(
              new BigQuerySource(cloud, config),
              store,
              new LocalRegistry(duck, folder.resolve("registry")),
              new ParquetParts());
      Manifest manifest =
          new Prepare(ports, Progress.SILENT).ensure(new RunRequest(config, false, "test", null));
      return new PreparedRun(manifest, cloud, store, new ArrayList<>());
    }
  }

  /** Of the first cloud model. What it says goes to {@link #notes}. */
  BranchRun branch() {
    Progress progress =
        new Progress() {
          @Override
          public void note(String sentence) {
            notes.add(sentence);
          }

          @Override
          public void trained(long done, long total) {}
        };
    String model = manifest.config().cloudModels().keySet().iterator().next();
    return new BranchRun(model, manifest, cloud, store, progress, null);
  }

  Stage stage() {
    return new Stage(branch());
  }

  /** A table's rows by column name, with times in microseconds. */
  List<Map<String, Object>> rows(TableName table) {
    List<Map<String, Object>> rows = Collections.synchronizedList(new ArrayList<>());
    new ArrowReads(cloud, cloud.patience(), table.project(), 0)
        .read(
            new ArrowReads.Selection(table, null, List.of(), ""),
            () ->
                batch -> {
                  for (int at = 0; at < batch.getRowCount(); at++) {
                    Map<String, Object> row = new HashMap<>();
                    for (FieldVector column : batch.getFieldVectors()) {
                      Object cell = column.getObject(at);
                      row.put(column.getName(), cell instanceof Text ? cell.toString() : cell);
                    }
                    rows.add(row);
                  }
                });
    return rows;
  }
}
