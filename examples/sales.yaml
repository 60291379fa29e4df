# yaml-language-server: $schema=../docs/config.schema.json
run_name: example
data:
  source_table: sales.csv
  horizon: 28
models: [auto, autoets, auto_theta, naive_seasonal]
