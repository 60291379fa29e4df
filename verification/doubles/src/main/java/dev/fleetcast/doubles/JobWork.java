package dev.fleetcast.doubles;

import com.google.api.services.bigquery.model.Job;

/** The work of a query or load job. */
interface JobWork {
  /** Makes the checks that refuse a job before it exists, and gives the job's location. */
  String admit();

  /** Does the work, and records its results in the job. */
  void run(Job job);
}
