"""All MLflow logging. Logging the same thing twice leaves one record of it."""

import os

# MLflow decides on telemetry when it is first imported, which only this package does.
os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
