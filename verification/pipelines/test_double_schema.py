"""Checks that the Vertex double accepts no field or value that kfp's own schema lacks."""

import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path

from google.protobuf import descriptor_pb2, descriptor_pool
from google.protobuf.descriptor import Descriptor
from kfp.pipeline_spec import pipeline_spec_pb2 as kfp

SCHEMA = Path(__file__).resolve().parents[1] / "doubles/src/main/protobuf/kfp.proto"


def compile_schema() -> dict[str, Descriptor]:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "descriptors")
        protoc = [sys.executable, "-m", "grpc_tools.protoc", "--include_imports"]
        subprocess.run([*protoc, f"-I{SCHEMA.parent}", f"-o{output}", SCHEMA.name], check=True)
        files = descriptor_pb2.FileDescriptorSet.FromString(output.read_bytes()).file
    pool = descriptor_pool.DescriptorPool()
    for file in files:
        pool.Add(file)
    return dict(pool.FindFileByName(SCHEMA.name).message_types_by_name)


def differences(ours: Descriptor, theirs: Descriptor) -> Iterator[str]:
    if ours.full_name.startswith("google.protobuf."):
        if ours.full_name != theirs.full_name:
            yield f"{theirs.full_name} is not a {ours.full_name}"
        return
    for field in ours.fields:
        real = theirs.fields_by_name.get(field.name)
        if real is None or (field.type, field.is_repeated) != (real.type, real.is_repeated):
            yield f"{field.full_name} is absent from {theirs.name}, or has another type there"
        elif field.enum_type:
            yield from set(field.enum_type.values_by_name) - set(real.enum_type.values_by_name)
        elif field.name == "deployment_spec":  # Untyped in kfp, which parses it separately.
            yield from differences(field.message_type, kfp.PipelineDeploymentConfig.DESCRIPTOR)
        elif field.message_type:
            yield from differences(field.message_type, real.message_type)


class DoubleSchemaTest(unittest.TestCase):
    def test_the_double_reads_and_writes_a_subset_of_kfp(self) -> None:
        ours = compile_schema()
        for name, theirs in {
            "Pipeline": kfp.PipelineSpec,
            "ExecutorInput": kfp.ExecutorInput,
            "Values": kfp.ExecutorOutput,
        }.items():
            with self.subTest(name):
                self.assertEqual(list(differences(ours[name], theirs.DESCRIPTOR)), [])
