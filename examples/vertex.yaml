# A weekly forecast on Vertex AI. docs/vertex.md sets up everything that it names.
run_name: weekly_sales
data:
  source_table: sales.daily
  horizon: 28
compute:
  workers: 3
cloud:
  project: my-project
  region: us-central1
  dataset: forecasts
  bucket: my-project-fleetcast
  image: us-central1-docker.pkg.dev/my-project/fleetcast/fleetcast:0.1.0
  service_account: fleetcast@my-project.iam.gserviceaccount.com
