package dev.fleetcast.cloud;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test its own doubles. */
abstract class VertexFixture {
  @TempDir Path folder;
  TestVertex vertex;

  @BeforeEach
  void startDoubles() {
    vertex = new TestVertex(folder);
  }

  @AfterEach
  void stopDoubles() {
    vertex.close();
  }
}
