package dev.fleetcast.doubles;

import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.QueryJobConfiguration;
import com.google.cloud.bigquery.TableResult;
import com.google.cloud.storage.Storage;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A fresh double for each test, with a dataset, a bucket, a small table and the real clients. */
abstract class DoubleFixture {
  final CloudDouble cloud = CloudDouble.start(7);
  final BigQuery bigQuery = Clients.bigQuery(cloud.bigQueryEndpoint());
  final Storage storage = Clients.storage(cloud.storageEndpoint());

  @BeforeEach
  void fill() {
    cloud.createDataset("d", "europe-west1");
    cloud.createBucket("b", "europe-west1");
    cloud.createTable(
        TableSpec.table("d.sales", "id STRING NOT NULL, day DATE, y FLOAT64"),
        List.of(
            List.of("a", "2026-01-01", 1),
            List.of("a", "2026-01-02", 2),
            Arrays.asList("é'😀", "2026-01-01", null)));
  }

  @AfterEach
  void stop() {
    cloud.close();
  }

  TableResult query(String sql) throws InterruptedException {
    return bigQuery.query(QueryJobConfiguration.of(sql));
  }

  String scalar(String sql) throws InterruptedException {
    return query(sql).getValues().iterator().next().get(0).getStringValue();
  }
}
