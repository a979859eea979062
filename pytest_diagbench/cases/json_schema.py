"""JSON Schemas of a case's YAML files, with which an editor completes keys and marks mistakes."""

import json
from collections.abc import Mapping

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from pytest_diagbench.cases.discovery import APPLICATION_FILE
from pytest_diagbench.cases.oncall.schema import Application, OutageSpec
from pytest_diagbench.cases.oncall.tuning import TuningSpec
from pytest_diagbench.cases.schema import FORMAT, OUTAGE_FORMAT, GroundTruth, Spec
from pytest_diagbench.cases.variants import VARIANTS_FILE, Variants

SHAPES: Mapping[str, type[BaseModel]] = {
    "case.yaml": Spec,
    "ground_truth.yaml": GroundTruth,
    VARIANTS_FILE: Variants,
    APPLICATION_FILE: Application,
}


class _AsWritten(GenerateJsonSchema):
    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        """We read `1449` and `off` as text, and an editor doesn't."""
        return super().str_schema(schema) | {"type": ["string", "number", "boolean"]}

    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        """One value may stand for a list of one."""
        inner = super().function_before_schema(schema)
        return {"anyOf": [inner["items"], inner]} if inner.get("type") == "array" else inner


def schema_text(file: str, case_format: int = FORMAT, *, tuning: bool = False) -> str:
    """Return the JSON Schema of `file`, such as "case.yaml". Only that one depends on the other arguments."""
    is_outage = SHAPES[file] is Spec and (case_format == OUTAGE_FORMAT or tuning)
    shape = (TuningSpec if tuning else OutageSpec) if is_outage else SHAPES[file]
    schema = shape.model_json_schema(schema_generator=_AsWritten)
    if "format" in schema["properties"]:
        schema["properties"]["format"] = {"const": OUTAGE_FORMAT if is_outage else FORMAT}
    return json.dumps({"$schema": _AsWritten.schema_dialect, **schema, "title": file}, indent=1) + "\n"
