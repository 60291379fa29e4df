"""Compares the requests that AutoMlRequestsTest wrote with those that Google's packages build.

The expected values are written from that test's config, and not read back from our requests,
except for names that hold a run's digest.
"""

import json
import os
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

import yaml
from google.auth.credentials import AnonymousCredentials
from google.cloud import aiplatform
from google.cloud.aiplatform_v1.services import dataset_service, job_service, pipeline_service
from google.protobuf import json_format
from google_cloud_pipeline_components.preview.automl.forecasting import utils

REPOSITORY = Path(__file__).resolve().parents[2]
STAND_IN = "verification/cloud/src/test/resources/dev/fleetcast/cloud/workflow-inputs.json"
KEY = "projects/test-project/locations/us-central1/keyRings/ring/cryptoKeys/key"
ACCOUNT = "runs@test-project.iam.gserviceaccount.com"
NETWORK = "projects/12/global/networks/vpc"

# Each model's name in Google's workflow builders, its class in the SDK, and its own options.
MODELS: dict[str, tuple[str, Any, dict[str, Any]]] = {
    "l2l": (
        "learn_to_learn",
        aiplatform.AutoMLForecastingTrainingJob,
        {
            "enable_probabilistic_inference": True,
            "quantiles": [0.025, 0.1, 0.5, 0.9, 0.975],
            "window_max_count": 5000,
        },
    ),
    "tide": (
        "time_series_dense_encoder",
        aiplatform.TimeSeriesDenseEncoderForecastingTrainingJob,
        {"quantiles": [0.1, 0.5, 0.9]},
    ),
    "tft": (
        "temporal_fusion_transformer",
        aiplatform.TemporalFusionTransformerForecastingTrainingJob,
        {"holiday_regions": ["US"], "window_stride_length": 2},
    ),
    "seq2seq": (
        "sequence_to_sequence",
        aiplatform.SequenceToSequencePlusForecastingTrainingJob,
        {},
    ),
}
COLUMNS = {
    "target_column": "fc_target",
    "time_column": "fc_time",
    "time_series_attribute_columns": ["region"],
    "available_at_forecast_columns": ["fc_time", "price"],
    "unavailable_at_forecast_columns": ["fc_target", "heat"],
    "forecast_horizon": 3,
    "context_window": 6,
}
KINDS = {
    "fc_time": "timestamp",
    "fc_target": "numeric",
    "price": "numeric",
    "heat": "numeric",
    "region": "categorical",
}


class SentError(Exception):
    """Ends the SDK's work at the point where it would send its request."""


def objective(model: str) -> str:
    return "minimize-quantile-loss" if model == "tide" else "minimize-rmse"


def ours(kind: str, model: str, variant: str) -> dict[str, Any]:
    files = Path(os.environ["FLEETCAST_REQUESTS"]).glob(f"{kind}-*.json")
    requests: list[dict[str, Any]] = [json.loads(file.read_text()) for file in files]
    (request,) = (each for each in requests if f"vertex_{model}-{variant}" in each["displayName"])
    return request


def without_nulls(value: object) -> object:
    """The SDK spells an option that is not set as null, or as an empty message."""
    if not isinstance(value, dict):
        return value
    return {key: without_nulls(item) for key, item in value.items() if item not in (None, {})}


def googles(client: type, method: str, argument: str, send: Callable[[], object]) -> object:
    """The message that the SDK hands to its client. It is never sent."""
    with mock.patch.object(client, method, side_effect=SentError) as call:
        try:
            send()
        except SentError:
            return without_nulls(json_format.MessageToDict(call.call_args.kwargs[argument]._pb))
    raise AssertionError(f"The SDK did not call {method}")


def without_caching(node: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in node.items() if key != "cachingOptions"}


class AutoMlTest(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls) -> None:
        aiplatform.init(
            project="test-project",
            location="us-central1",
            api_endpoint="127.0.0.1:9",
            credentials=AnonymousCredentials(),
        )

    def test_workflows_agree_with_googles_builders_and_templates(self) -> None:
        for model, (name, _, options) in MODELS.items():
            with self.subTest(model):
                self.check_workflow(model, name, options)

    def check_workflow(self, model: str, name: str, options: dict[str, Any]) -> None:
        sent = ours("PipelineJob", model, "flow")
        values = sent["runtimeConfig"]["parameterValues"]
        root = sent["runtimeConfig"]["gcsOutputDirectory"]
        self.assertRegex(root, r"^gs://runs/fleetcast/runs/")
        table = values["data_source_bigquery_table_path"]
        self.assertRegex(table, r"^bq://test-project\.forecasts_staging\.")
        pools = [{"machine_spec": {"machine_type": "n1-standard-8"}, "replica_count": 1}]
        path, built = getattr(utils, f"get_{name}_forecasting_pipeline_and_parameters")(
            project="test-project",
            location="us-central1",
            root_dir=root,
            data_source_bigquery_table_path=table,
            time_series_identifier_columns=["fc_id"],
            predefined_split_key="fc_split",
            transformations={
                kind: [column for column in KINDS if KINDS[column] == kind]
                for kind in ("auto", "categorical", "numeric", "text", "timestamp")
            },
            optimization_objective=objective(model),
            train_budget_milli_node_hours=1000,
            stage_1_num_parallel_trials=2,
            stage_2_num_parallel_trials=2,
            stage_1_tuner_worker_pool_specs_override=pools,
            stage_2_trainer_worker_pool_specs_override=pools,
            feature_transform_engine_bigquery_staging_full_dataset_id="test-project.forecasts_staging",
            feature_transform_engine_dataflow_machine_type="n1-standard-4",
            feature_transform_engine_dataflow_max_num_workers=2,
            dataflow_service_account=ACCOUNT,
            dataflow_subnetwork="regions/us-central1/subnetworks/private",
            dataflow_use_public_ips=False,
            encryption_spec_key_name=KEY,
            model_display_name=values["model_display_name"],
            run_evaluation=False,
            **({} if model == "tft" else {"num_selected_trials": 2}),
            **COLUMNS,
            **options,
        )
        template = yaml.load(Path(path).read_text(), Loader=yaml.CSafeLoader)
        declared = template["root"]["inputDefinitions"]["parameters"]
        defaults = {key: spec.get("defaultValue") for key, spec in declared.items()}
        self.assertLessEqual(set(values), set(declared))
        self.assertEqual(defaults | values, defaults | built)

        text = json.dumps(sent["pipelineSpec"])
        self.assertNotIn('"enableCache": true', text)
        self.assertEqual(
            json.loads(text, object_hook=without_caching),
            json.loads(json.dumps(template), object_hook=without_caching),
        )
        self.assertEqual((sent["serviceAccount"], sent["network"]), (ACCOUNT, NETWORK))
        self.assertEqual(sent["encryptionSpec"], {"kmsKeyName": KEY})
        self.assertEqual(sent["labels"]["team"], "demand")

        if model in ("l2l", "tide"):
            for spec in declared.values():
                spec.pop("description", None)
            self.assertEqual(json.loads((REPOSITORY / STAND_IN).read_text()), declared)

    def test_training_pipelines_agree_with_the_sdk(self) -> None:
        for model, (_, job_class, options) in MODELS.items():
            with self.subTest(model):
                self.check_training(model, job_class, options)

    def check_training(self, model: str, job_class: type, options: dict[str, Any]) -> None:
        sent = ours("TrainingPipeline", model, "job")
        dataset = mock.Mock(spec=aiplatform.TimeSeriesDataset, _latest_future=None, _exception=None)
        dataset.name = sent["inputDataConfig"]["datasetId"]
        job = job_class(
            display_name=sent["displayName"],
            optimization_objective=objective(model),
            column_specs=KINDS,
            labels=sent["labels"],
            training_encryption_spec_key_name=KEY,
            model_encryption_spec_key_name=KEY,
        )
        expected = googles(
            pipeline_service.PipelineServiceClient,
            "create_training_pipeline",
            "training_pipeline",
            lambda: job.run(
                dataset,
                time_series_identifier_column="fc_id",
                predefined_split_column_name="fc_split",
                data_granularity_unit="day",
                data_granularity_count=1,
                model_display_name=sent["modelToUpload"]["displayName"],
                model_labels=sent["modelToUpload"]["labels"],
                **COLUMNS,
                **options,
            ),
        )
        self.assertEqual(sent, expected)

    def test_a_dataset_agrees_with_the_sdk(self) -> None:
        sent = ours("Dataset", "tide", "job")
        expected = googles(
            dataset_service.DatasetServiceClient,
            "create_dataset",
            "dataset",
            lambda: aiplatform.TimeSeriesDataset.create(
                display_name=sent["displayName"],
                bq_source=sent["metadata"]["inputConfig"]["bigquerySource"]["uri"],
                labels=sent["labels"],
                encryption_spec_key_name=KEY,
            ),
        )
        self.assertEqual(sent, expected)

    def test_batch_predictions_agree_with_the_sdk(self) -> None:
        for variant in ("flow", "job"):
            with self.subTest(variant):
                self.check_prediction(ours("BatchPredictionJob", "tide", variant))

    def check_prediction(self, sent: dict[str, Any]) -> None:
        expected = googles(
            job_service.JobServiceClient,
            "create_batch_prediction_job",
            "batch_prediction_job",
            lambda: aiplatform.BatchPredictionJob.submit(
                job_display_name=sent["displayName"],
                model_name=sent["model"],
                bigquery_source=sent["inputConfig"]["bigquerySource"]["inputUri"],
                bigquery_destination_prefix="test-project.forecasts_staging",
                machine_type="n1-highmem-8",
                starting_replica_count=1,
                max_replica_count=10,
                generate_explanation=True,
                labels=sent["labels"],
                encryption_spec_key_name=KEY,
            ),
        )
        self.assertEqual(sent, expected)
