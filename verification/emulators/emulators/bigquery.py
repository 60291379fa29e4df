"""Serves bqemulator on loopback, with a shim wherever a run needs BigQuery's documented behaviour.

The arguments are the REST port, the gRPC port, and the folder that holds the buckets.
"""

import sys
from pathlib import Path
from typing import Any

from bqemulator.api.dependencies import AppContext
from bqemulator.api.routes import jobs, tables, upload
from bqemulator.config import Settings
from bqemulator.server import EmulatorServer
from bqemulator.storage.engine import DuckDBEngine
from bqemulator.storage.sql_identifiers import quoted_schema, quoted_table_ref

Json = dict[str, Any]
RESULTS_DATASET = "_results"


def download_no_extensions() -> None:
    """It would install DuckDB's spatial extension from the network."""
    DuckDBEngine._load_spatial = lambda engine: engine.execute(
        "SET autoinstall_known_extensions = false"
    )


def give_tables_a_location() -> None:
    """It leaves that out of a table's metadata, and runs every job in US."""
    describe = tables._table_to_rest
    tables._table_to_rest = lambda table: describe(table) | {"location": "US"}


def keep_query_results_in_tables() -> None:
    """BigQuery names a destination table for every query, which Storage Read can read."""
    handle = jobs._handle_query_job

    async def handle_and_store(
        project: str, job_id: str, config: Json, ctx: AppContext, **options: object
    ) -> object:
        job = await handle(project, job_id, config, ctx=ctx, **options)
        if job_id in jobs.JOB_RESULTS:
            engine = ctx.engine
            table = job_id.replace("-", "_")
            engine.connection.register("result", jobs.JOB_RESULTS[job_id])
            # DuckDB counts in 128 bits, which only the REST API's schema corrects.
            columns = ", ".join(
                f'"{field["name"]}"'
                + ("::BIGINT" if is_integer(field) else "")
                + f' AS "{field["name"]}"'
                for field in jobs.JOB_SCHEMAS[job_id]
            )
            engine.execute(f"CREATE SCHEMA IF NOT EXISTS {quoted_schema(project, RESULTS_DATASET)}")
            name = quoted_table_ref(project, RESULTS_DATASET, table)
            engine.execute(f"CREATE TABLE {name} AS SELECT {columns} FROM result")
            destination = {"projectId": project, "datasetId": RESULTS_DATASET, "tableId": table}
            for held in (config, job.configuration):
                held["query"]["destinationTable"] = destination
        return job

    jobs._handle_query_job = handle_and_store


def is_integer(field: Json) -> bool:
    return field["type"] == "INTEGER" and field.get("mode") != "REPEATED"


def keep_the_job_ids_of_uploads() -> None:
    """It gives a load that carries its data a random id, in place of the caller's."""
    configuration_of = upload._load_configuration_from_envelope

    def note_id(envelope: Json) -> object:
        # Nothing is awaited between this and the use of the id, so no other upload intervenes.
        upload._new_job_id = lambda: envelope["jobReference"]["jobId"]
        return configuration_of(envelope)

    upload._load_configuration_from_envelope = note_id


def serve(rest_port: int, grpc_port: int, buckets: Path) -> None:
    settings = Settings(
        rest_host="127.0.0.1",
        rest_port=rest_port,
        grpc_host="127.0.0.1",
        grpc_port=grpc_port,
        gcs_local_root=buckets,
        log_level="warning",
        enable_format_extensions=False,
    )
    EmulatorServer(settings).run_forever()


if __name__ == "__main__":
    download_no_extensions()
    give_tables_a_location()
    keep_query_results_in_tables()
    keep_the_job_ids_of_uploads()
    serve(int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]))
