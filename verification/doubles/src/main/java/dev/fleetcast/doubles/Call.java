package dev.fleetcast.doubles;

/** The kinds of call that a fault can strike. */
public enum Call {
  DATASET_GET,
  DATASET_INSERT,
  /** Also lists of tables, rows and row access policies. */
  TABLE_GET,
  TABLE_INSERT,
  TABLE_UPDATE,
  TABLE_DELETE,
  /** Both jobs.insert and jobs.query. */
  JOB_INSERT,
  /** Also jobs.getQueryResults and jobs.cancel. */
  JOB_GET,
  /** Not a request: the work of a load job that was accepted. */
  LOAD_JOB,
  CREATE_READ_SESSION,
  READ_ROWS,
  BUCKET_GET,
  /** Metadata or media. */
  OBJECT_GET,
  OBJECT_LIST,
  OBJECT_UPLOAD,
  OBJECT_DELETE;

  boolean isGrpc() {
    return this == CREATE_READ_SESSION || this == READ_ROWS;
  }

  boolean isStorage() {
    return this == BUCKET_GET || name().startsWith("OBJECT_");
  }

  boolean isHttp() {
    return !isGrpc() && this != LOAD_JOB;
  }

  boolean isWrite() {
    return name().matches(".*_(INSERT|UPDATE|UPLOAD|DELETE)");
  }
}
