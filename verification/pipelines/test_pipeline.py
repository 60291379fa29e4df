"""Gives what `fleetcast pipeline` writes to Kubeflow's and Google's own packages."""

import json
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any, ClassVar

from google.auth.credentials import AnonymousCredentials
from google.cloud import aiplatform
from google.protobuf import json_format
from kfp import components
from kfp.pipeline_spec import pipeline_spec_pb2

import reference

REPOSITORY = Path(__file__).resolve().parents[2]
RECIPIENT = "ops@example.com"


def generate(output: Path, *settings: str) -> Path:
    command = [f"{REPOSITORY}/fleetcast", "pipeline", f"{REPOSITORY}/examples/vertex.yaml"]
    flags = [f"--set={setting}" for setting in settings]
    subprocess.run([*command, f"--output={output}", *flags], check=True)
    return output


def parse_strictly(spec: dict[str, Any]) -> dict[str, Any]:
    """Refuses unknown fields, and spells the known ones in the one canonical way."""
    parsed: dict[str, Any] = json_format.MessageToDict(
        json_format.ParseDict(spec, pipeline_spec_pb2.PipelineSpec())
    )
    # The format leaves this part untyped, so parsing the whole checks nothing in it.
    parsed["deploymentSpec"] = json_format.MessageToDict(
        json_format.ParseDict(spec["deploymentSpec"], pipeline_spec_pb2.PipelineDeploymentConfig())
    )
    return parsed


def structure(spec: dict[str, Any]) -> dict[str, Any]:
    """All but the descriptions, the config's text and the name that kfp gives the group."""

    def without_prose(node: dict[str, Any]) -> dict[str, Any]:
        # Caching is off both where the options are empty and where they are absent.
        return {
            key: value
            for key, value in node.items()
            if key != "description" and (key, value) != ("cachingOptions", {})
        }

    text = json.dumps(parse_strictly(spec)).replace("exit-handler-1", "forecast")
    text = re.sub(r'"--config-json=(\\.|[^"\\])*"', json.dumps(reference.CONFIG), text)
    result: dict[str, Any] = json.loads(text, object_hook=without_prose)
    return result


def google_job(template: Path, parameters: dict[str, object]) -> dict[str, Any]:
    """The request that Google's SDK would send. It is never sent."""
    aiplatform.init(api_endpoint="127.0.0.1:9")
    job = aiplatform.PipelineJob(
        display_name="check",
        template_path=str(template),
        parameter_values=parameters,
        project="my-project",
        location="us-central1",
        credentials=AnonymousCredentials(),
    )
    request: dict[str, Any] = json_format.MessageToDict(job._gca_resource._pb)
    return request


class PipelineTest(unittest.TestCase):
    maxDiff = None
    plain: ClassVar[Path]
    with_email: ClassVar[Path]
    with_branches: ClassVar[Path]

    @classmethod
    def setUpClass(cls) -> None:
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.plain = generate(folder / "plain.json")
        cls.with_email = generate(
            folder / "email.json", "compute.workers=1", f"cloud.notify_emails={RECIPIENT}"
        )
        models = 'models=["autoets", "vertex_tide", "vertex_tft@Long_1", "arima_plus"]'
        cls.with_branches = generate(
            folder / "branches.json", models, "compute.automl_concurrency=1"
        )

    def test_kfp_loads_it_with_described_inputs(self) -> None:
        for path in (self.plain, self.with_email, self.with_branches):
            loaded = components.load_component_from_file(str(path))
            self.assertEqual(loaded.component_spec.inputs["horizon"].default, 28)
            inputs = loaded.pipeline_spec.root.input_definitions.parameters
            self.assertEqual([name for name in inputs if not inputs[name].description], [])

    def test_parsing_is_strict_inside_the_deployment_spec_too(self) -> None:
        text = self.with_email.read_text()
        parse_strictly(json.loads(text))
        parse_strictly(json.loads(self.with_branches.read_text()))
        for field in ("dependentTasks", "resourceCpuLimit"):
            with self.assertRaises(json_format.ParseError):
                parse_strictly(json.loads(text.replace(field, "misspelt")))

    def test_kfp_compiles_the_same_pipeline(self) -> None:
        ours = json.loads(self.plain.read_text())
        self.assertEqual(structure(ours), structure(reference.compiled(3, [])))

    def test_kfp_compiles_the_same_with_one_worker_and_googles_email(self) -> None:
        ours = json.loads(self.with_email.read_text())
        del ours["root"]["dag"]["tasks"]["cleanup"]
        del ours["components"]["comp-cleanup"]
        del ours["deploymentSpec"]["executors"]["exec-cleanup"]
        self.assertEqual(structure(ours), structure(reference.compiled(1, [RECIPIENT])))

    def test_googles_sdk_takes_it_with_parameters(self) -> None:
        values = {"horizon": 14, "overrides": ["backtest.n_folds=5"], "scheduled": True}
        for path in (self.plain, self.with_email, self.with_branches):
            job = google_job(path, values)
            self.assertEqual(job["runtimeConfig"]["parameterValues"], values)
            self.assertEqual(job["runtimeConfig"]["gcsOutputDirectory"], reference.ROOT)
            self.assertEqual(job["pipelineSpec"], json.loads(path.read_text()))
        with self.assertRaisesRegex(ValueError, "horizen"):
            google_job(self.plain, {"horizen": 14})
