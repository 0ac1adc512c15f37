"""Start and stop the servers of Prefect and MLflow, on loopback."""
